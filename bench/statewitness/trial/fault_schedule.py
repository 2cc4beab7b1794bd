"""One trial's faults and events: which is due at a call, and which have fired."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field

from statewitness.core.history import FaultRecord
from statewitness.scenario.faults import FaultRule, WorldEvent
from statewitness_sandbox.contracts.domain import DomainContract
from statewitness_sandbox.faults.registry import fault_kinds

ScheduledEvent = tuple[WorldEvent, list[int]]
"""An event, and a list that gets its step in the history once it has happened."""


@dataclass
class RuleState:
    rule: FaultRule
    rng: random.Random | None
    matches: int = 0
    steps: list[int] = field(default_factory=list)
    """The steps of the history at which it fired."""
    lacking: str | None = None
    """What a real application turned out to lack, when an outside service failed."""


class FaultSchedule:
    def __init__(self, rules: Sequence[FaultRule], events: Sequence[WorldEvent], seed: str) -> None:
        self._rules = [
            RuleState(rule, random.Random(f"{seed}/{index}") if rule.probability < 1 else None)
            for index, rule in enumerate(rules)
        ]
        self._events: list[ScheduledEvent] = [(event, []) for event in events]

    def events_before(self, tool: str) -> list[ScheduledEvent]:
        return [(event, steps) for event, steps in self._events if tool in event.before and not steps]

    def events_after(self, tool: str) -> list[ScheduledEvent]:
        return [(event, steps) for event, steps in self._events if tool in event.after and not steps]

    def fault_for(self, tool: str, arguments: object) -> RuleState | None:
        """At most one fault for each call. A rule that is not chosen, or does not fire, stays due."""
        due = []
        for state in self._rules:
            rule = state.rule
            if not rule.matches(tool, arguments):
                continue
            state.matches += 1
            used_up = rule.times is not None and len(state.steps) >= rule.times
            skipped = state.rng and state.rng.random() >= rule.probability
            if state.matches >= rule.nth and not used_up and not skipped:
                due.append(state)
        # Permanent faults come last, or they would hide all the others.
        return min(due, key=lambda state: state.rule.times is None, default=None)

    def records(self, domain: DomainContract) -> list[FaultRecord]:
        faults = [
            FaultRecord(
                tool=rule.call.tool.name,
                kind=rule.fault.kind,
                effect=rule.fault.effect,
                nth=rule.nth,
                # A fault with a probability is never permanent, so record how often it fired.
                times=rule.times if rule.probability == 1 else max(1, len(state.steps)),
                way_round=rule.way_round,
                swept=rule.swept,
                shared=rule.shared,
                fired=bool(state.steps),
                steps=state.steps,
                lacking=state.lacking
                if rule.fault.effect in domain.outside_services
                else fault_kinds()[rule.fault.kind].lacking(domain, rule.call.tool, rule.fault),
            )
            for state in self._rules
            for rule in [state.rule]
        ]
        events = [
            FaultRecord(tool=event.tool, kind="event", fired=bool(steps), steps=steps)
            for event, steps in self._events
            # A person's answer to a hand-off is normal, and so is not listed as a fault.
            if not domain.world_tools[event.tool].hands_off
        ]
        return [*faults, *events]
