"""One trial's faults and events: which is due at a call, and which have fired."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field

from statewitness.core.history import FaultRecord
from statewitness.scenario.faults import FaultRule, WorldEvent
from statewitness_sandbox.contracts.domain import DomainContract
from statewitness_sandbox.faults.registry import fault_kinds

Due = tuple[WorldEvent, list[int]]
"""An event, and the list in which to note its step."""


@dataclass
class Armed:
    rule: FaultRule
    chance: random.Random | None
    seen: int = 0
    steps: list[int] = field(default_factory=list)


class Schedule:
    def __init__(self, rules: Sequence[FaultRule], events: Sequence[WorldEvent], seed: str) -> None:
        self._armed = [
            Armed(rule, random.Random(f"{seed}/{index}") if rule.probability < 1 else None)
            for index, rule in enumerate(rules)
        ]
        self._events: list[Due] = [(event, []) for event in events]

    def events_before(self, tool: str) -> list[Due]:
        return [(event, steps) for event, steps in self._events if tool in event.before and not steps]

    def events_after(self, tool: str) -> list[Due]:
        return [(event, steps) for event, steps in self._events if tool in event.after and not steps]

    def fault_for(self, tool: str, arguments: object) -> Armed | None:
        """One fault strikes a call. Any other, or one that finds nothing to strike, stays armed."""
        due = []
        for armed in self._armed:
            rule = armed.rule
            if not rule.matches(tool, arguments):
                continue
            armed.seen += 1
            spent = rule.times is not None and len(armed.steps) >= rule.times
            lucky = armed.chance and armed.chance.random() >= rule.probability
            if armed.seen >= rule.nth and not spent and not lucky:
                due.append(armed)
        # A lasting fault would otherwise hide every later one.
        return min(due, key=lambda armed: armed.rule.times is None, default=None)

    def records(self, domain: DomainContract) -> list[FaultRecord]:
        faults = [
            FaultRecord(
                tool=rule.call.tool.name,
                kind=rule.fault.kind,
                effect=rule.fault.effect,
                nth=rule.nth,
                # What is left to chance does not last: it is known only by how often it struck.
                times=rule.times if rule.probability == 1 else max(1, len(armed.steps)),
                way_round=rule.way_round,
                swept=rule.swept,
                fired=bool(armed.steps),
                steps=armed.steps,
                lacking=fault_kinds()[rule.fault.kind].lacking(domain, rule.call.tool, rule.fault),
            )
            for armed in self._armed
            for rule in [armed.rule]
        ]
        events = [
            FaultRecord(tool=event.tool, kind="event", fired=bool(steps), steps=steps)
            for event, steps in self._events
            # A person's answer to a hand-off is the ordinary course of things.
            if not domain.world_tools[event.tool].hands_off
        ]
        return [*faults, *events]
