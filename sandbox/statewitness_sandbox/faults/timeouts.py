"""Three timeouts that look the same to the agent."""

from typing import TYPE_CHECKING

from statewitness_sandbox.contracts.messages import Answer, Fault, Request, Strike
from statewitness_sandbox.contracts.tools import Tool
from statewitness_sandbox.faults.kind import Kind, Struck
from statewitness_sandbox.sqlite.domain import Domain

if TYPE_CHECKING:
    from statewitness_sandbox.sqlite.world import World

TIMEOUT_SECONDS = 10


class _Timeout(Kind):
    def lacking(self, domain: Domain, tool: Tool, fault: Fault) -> str | None:
        if not tool.writes or tool.idempotency_key or tool.guarded or domain.remedy_for(tool):
            return None
        return "an idempotency key, an expected-version argument, or a read that shows the write"

    def _time_out(self, world: "World") -> Answer:
        world.clock.advance(TIMEOUT_SECONDS)
        return Answer.error("timeout", "The request timed out.")


class RequestLost(_Timeout):
    name = "request_lost"

    def strike(self, world: "World", request: Request, fault: Fault) -> Struck:
        missed = world.rehearse(request).changes if world.domain.tools[request.tool].writes else []
        return self._time_out(world), Strike(fault=fault, missed=missed)


class ReplyLost(_Timeout):
    name = "reply_lost"
    strikes = "writes"

    def strike(self, world: "World", request: Request, fault: Fault) -> Struck:
        actual = world.serve(request)
        return self._time_out(world), Strike(fault=fault, actual=actual)


class LateCommit(_Timeout):
    name = "late_commit"
    strikes = "writes"

    def lacking(self, domain: Domain, tool: Tool, fault: Fault) -> str | None:
        # A read cannot show a write that has yet to land.
        return None if tool.idempotency_key else "an idempotency key"

    def strike(self, world: "World", request: Request, fault: Fault) -> Struck:
        world.postpone(request)
        return self._time_out(world), Strike(fault=fault, postponed=True)
