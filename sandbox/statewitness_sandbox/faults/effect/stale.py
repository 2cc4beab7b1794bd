"""A read that is answered from an old copy of the database."""

from statewitness_sandbox.contracts.domain import Capability, DomainContract
from statewitness_sandbox.contracts.messages import Fault, FiredFault, Request
from statewitness_sandbox.contracts.tools import Tool
from statewitness_sandbox.faults.kind import EffectFault, EffectWire, Injection

AGE_SECONDS = 3600


class Stale(EffectFault):
    name = "stale"
    outdated = True
    targets = "reads"
    options = ("seconds",)

    def needs(self, fault: Fault) -> Capability | None:
        return "snapshot"

    def lacking(self, domain: DomainContract, tool: Tool, fault: Fault) -> str | None:
        return None if domain.as_of else "an as-of stamp on the result"

    def inject(self, wire: EffectWire, request: Request, fault: Fault) -> Injection:
        old = wire.execute_in_the_past(request, fault.seconds or AGE_SECONDS)
        return old, FiredFault(fault=fault, actual=wire.forward(request))
