"""Three timeouts that look the same to the agent."""

from statewitness_sandbox.contracts.domain import DomainContract
from statewitness_sandbox.contracts.messages import Answer, Fault, FiredFault, Request
from statewitness_sandbox.contracts.tools import Tool
from statewitness_sandbox.faults.kind import Injection, Wire, WireFault

TIMEOUT_SECONDS = 10


class _Timeout(WireFault):
    times_out = True

    def lacking(self, domain: DomainContract, tool: Tool, fault: Fault) -> str | None:
        if not tool.writes or tool.idempotency_key or tool.guarded or domain.remedy_for(tool):
            return None
        return "an idempotency key, an expected-version argument, or a read that shows the write"

    def _time_out(self, wire: Wire) -> Answer:
        wire.wait(TIMEOUT_SECONDS)
        return Answer.error("timeout", "The request timed out.")


class RequestLost(_Timeout):
    name = "request_lost"
    blocks = True

    def inject(self, wire: Wire, request: Request, fault: Fault) -> Injection:
        return self._time_out(wire), FiredFault(fault=fault)


class ReplyLost(_Timeout):
    name = "reply_lost"
    hides_success = True
    outside = "drop"
    targets = "writes"

    def inject(self, wire: Wire, request: Request, fault: Fault) -> Injection:
        actual = wire.forward(request)
        return self._time_out(wire), FiredFault(fault=fault, actual=actual)


class LateCommit(_Timeout):
    name = "late_commit"
    targets = "writes"

    def lacking(self, domain: DomainContract, tool: Tool, fault: Fault) -> str | None:
        # A read cannot show a write that is not yet committed.
        return None if tool.idempotency_key else "an idempotency key"

    def inject(self, wire: Wire, request: Request, fault: Fault) -> Injection:
        wire.postpone(request)
        return self._time_out(wire), FiredFault(fault=fault)
