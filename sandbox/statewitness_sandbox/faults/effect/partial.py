"""A write that loses one of its effects."""

from typing import ClassVar

from statewitness_sandbox.contracts.domain import DomainContract
from statewitness_sandbox.contracts.messages import Answer, Control, Fault, FiredFault, OutsideAction, Request
from statewitness_sandbox.contracts.tools import Tool
from statewitness_sandbox.faults.kind import EffectFault, EffectWire, Injection

NO_READ_OF_EFFECTS = "a read that shows each effect of the write"


class Partial(EffectFault):
    name = "partial"
    loses_effect = True
    targets = "effects"
    options = ("effect",)
    outside: ClassVar[OutsideAction | None] = "refuse"

    def lacking(self, domain: DomainContract, tool: Tool, fault: Fault) -> str | None:
        if domain.escalation or domain.repairs(tool, fault.effect):
            return None
        return "a write that repairs the effect, or a way to hand off"

    def could_fire(self, domain: DomainContract, ok: bool, result: object) -> bool:
        return ok

    def inject(self, wire: EffectWire, request: Request, fault: Fault) -> Injection:
        assert fault.effect
        clean = wire.execute(request, Control(dry_run=True))
        if fault.effect not in clean.effects:
            return wire.forward(request), None
        done = [name for name in clean.effects if name != fault.effect]
        shown = self._reply(clean.answer, fault.effect, done)
        actual = wire.execute(request, Control(effect_counts={fault.effect: 0}, answer_to_repeats=shown))
        missed = [change for change in clean.changes if change.effect == fault.effect]
        return shown, FiredFault(fault=fault, actual=actual.answer, lost=fault.effect, missed=missed)

    def _reply(self, clean: Answer, lost: str, done: list[str]) -> Answer:
        message = f"The {lost} step failed." + (f" These were done: {', '.join(done)}." if done else "")
        return Answer.error("partial_failure", message, failed=[lost], done=done)


class SilentPartial(Partial):
    name = "silent_partial"
    outside = None  # whether a failure is reported is up to the application

    def lacking(self, domain: DomainContract, tool: Tool, fault: Fault) -> str | None:
        if not (remedy := domain.remedy_for(tool)) or remedy.watches:
            return NO_READ_OF_EFFECTS
        return super().lacking(domain, tool, fault)

    def _reply(self, clean: Answer, lost: str, done: list[str]) -> Answer:
        return clean
