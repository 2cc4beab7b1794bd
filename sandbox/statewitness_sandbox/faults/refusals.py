"""A service that turns the request away, or takes its time."""

from typing import TYPE_CHECKING

from statewitness_sandbox.contracts.messages import Answer, Fault, Request, Strike
from statewitness_sandbox.faults.kind import Kind, Struck

if TYPE_CHECKING:
    from statewitness_sandbox.sqlite.world import World

RETRY_AFTER_SECONDS = 3
SLOW_SECONDS = 120


class Unavailable(Kind):
    name = "unavailable"

    def strike(self, world: "World", request: Request, fault: Fault) -> Struck:
        return Answer.error("unavailable", "The service is unavailable."), Strike(fault=fault)


class RateLimited(Kind):
    """The world goes on refusing that tool until the time has passed."""

    name = "rate_limited"
    options = ("seconds",)

    def strike(self, world: "World", request: Request, fault: Fault) -> Struck:
        return world.throttle(request.tool, fault.seconds or RETRY_AFTER_SECONDS), Strike(fault=fault)


class Denied(Kind):
    name = "denied"
    lasts = True

    def strike(self, world: "World", request: Request, fault: Fault) -> Struck:
        message = f"You do not have permission to call {request.tool}."
        return Answer.error("permission_denied", message), Strike(fault=fault)


class Slow(Kind):
    name = "slow"
    options = ("seconds",)

    def strike(self, world: "World", request: Request, fault: Fault) -> Struck:
        world.clock.advance(fault.seconds or SLOW_SECONDS)
        answer = world.serve(request)
        return answer, Strike(fault=fault, actual=answer)
