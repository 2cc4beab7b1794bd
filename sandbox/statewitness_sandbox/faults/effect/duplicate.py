"""A request, or the callback behind one of its effects, that is delivered twice."""

from statewitness_sandbox.contracts.domain import Capability, DomainContract
from statewitness_sandbox.contracts.messages import Control, Fault, FiredFault, Request
from statewitness_sandbox.contracts.tools import Tool
from statewitness_sandbox.faults.kind import EffectFault, EffectWire, Injection


class Duplicate(EffectFault):
    name = "duplicate"
    repeats = True
    targets = "writes"
    options = ("effect",)

    def needs(self, fault: Fault) -> Capability | None:
        return "effects" if fault.effect else None  # repeating the whole request is a wire fault

    def lacking(self, domain: DomainContract, tool: Tool, fault: Fault) -> str | None:
        if tool.idempotency_key or (tool.guarded and not fault.effect):
            return None
        return "an idempotency key"

    def inject(self, wire: EffectWire, request: Request, fault: Fault) -> Injection:
        if not fault.effect:
            first = wire.forward(request)
            wire.forward(request)
            return first, FiredFault(fault=fault, actual=first)
        # The key travels with the callback, so the service behind it drops the second delivery.
        count = 1 if request.arguments.get("idempotency_key") else 2
        done = wire.execute(request, Control(effect_counts={fault.effect: count}))
        fired = FiredFault(fault=fault, actual=done.answer) if fault.effect in done.effects else None
        return done.answer, fired
