"""A service that refuses the request, or answers slowly."""

from statewitness_sandbox.contracts.messages import Answer, Fault, FiredFault, Request
from statewitness_sandbox.faults.kind import Injection, Wire, WireFault

RETRY_AFTER_SECONDS = 3
SLOW_SECONDS = 120


class Unavailable(WireFault):
    name = "unavailable"
    blocks = True

    def inject(self, wire: Wire, request: Request, fault: Fault) -> Injection:
        return Answer.error("unavailable", "The service is unavailable."), FiredFault(fault=fault)


class RateLimited(WireFault):
    """The tool stays refused until the time has passed."""

    name = "rate_limited"
    blocks = True
    options = ("seconds",)

    def inject(self, wire: Wire, request: Request, fault: Fault) -> Injection:
        return wire.throttle(request.tool, fault.seconds or RETRY_AFTER_SECONDS), FiredFault(fault=fault)


class Denied(WireFault):
    name = "denied"
    permanent = True

    def inject(self, wire: Wire, request: Request, fault: Fault) -> Injection:
        message = f"You do not have permission to call {request.tool}."
        return Answer.error("permission_denied", message), FiredFault(fault=fault)


class Slow(WireFault):
    name = "slow"
    options = ("seconds",)

    def delay(self, fault: Fault) -> float:
        return fault.seconds or SLOW_SECONDS

    def inject(self, wire: Wire, request: Request, fault: Fault) -> Injection:
        wire.wait(self.delay(fault))
        answer = wire.forward(request)
        return answer, FiredFault(fault=fault, actual=answer)
