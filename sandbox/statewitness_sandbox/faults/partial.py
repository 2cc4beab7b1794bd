"""A write that loses one of its effects."""

from typing import TYPE_CHECKING

from statewitness_sandbox.contracts.messages import Answer, Fault, Request, Strike
from statewitness_sandbox.contracts.tools import Tool
from statewitness_sandbox.faults.kind import Kind, Struck
from statewitness_sandbox.sqlite.domain import Domain

if TYPE_CHECKING:
    from statewitness_sandbox.sqlite.world import World


class Partial(Kind):
    name = "partial"
    strikes = "effects"
    options = ("effect",)

    def lacking(self, domain: Domain, tool: Tool, fault: Fault) -> str | None:
        if domain.escalation or domain.repairs(tool, fault.effect):
            return None
        return "a write that repairs the effect, or a way to hand off"

    def could_strike(self, domain: Domain, ok: bool, result: object) -> bool:
        return ok

    def strike(self, world: "World", request: Request, fault: Fault) -> Struck:
        assert fault.effect
        clean = world.rehearse(request)
        if fault.effect not in clean.effects:
            return world.serve(request), None
        actual = world.serve(request, times={fault.effect: 0})
        shown = self._reply(
            clean.answer, fault.effect, [name for name in clean.effects if name != fault.effect]
        )
        world.remember(request, shown)
        return shown, Strike(
            fault=fault, actual=actual, lost=fault.effect, missed=clean.changes_of(fault.effect)
        )

    def _reply(self, clean: Answer, lost: str, done: list[str]) -> Answer:
        message = f"The {lost} step failed." + f" These were done: {', '.join(done)}." * bool(done)
        return Answer.error("partial_failure", message, failed=[lost], done=done)


class SilentPartial(Partial):
    name = "silent_partial"

    def lacking(self, domain: Domain, tool: Tool, fault: Fault) -> str | None:
        if not domain.remedy_for(tool):
            return "a read that shows each effect of the write"
        return super().lacking(domain, tool, fault)

    def _reply(self, clean: Answer, lost: str, done: list[str]) -> Answer:
        return clean
