"""Changes that are allowed only because a fault fired."""

from dataclasses import replace

from statewitness.checks.outside_faults import failure_records
from statewitness.core.history import History
from statewitness.scenario.pattern import Pattern
from statewitness.scenario.scenario import Outcome, Scenario
from statewitness_sandbox.contracts.change import Change, Diff


def allow_recovery_changes(scenario: Scenario, outcome: Outcome, history: History) -> Scenario:
    """A copy of the scenario that also allows the rows left by a correct retry, repair or hand-off."""
    faulted = [(step, call) for step, call in history.calls if call.strike]
    if not faulted:
        return scenario
    domain, allow, passing = scenario.domain, [], []

    def exactly(change: Diff, note: str) -> Pattern:
        rows = {tuple(change.key.values()): change.after or {}}
        return Pattern("change", domain.tables[change.table], rows, note=note)

    for diff in failure_records(scenario, history):
        allow.append(exactly(diff, "The application made it when an outside service failed."))
    hand_offs: list[Change] = []
    for step, change in history.journal:
        call = history.call_at(step)
        tool = domain.tool_named(call.tool)
        if call.lost or call.met_outside_fault:
            passing.append(exactly(change, ""))
        if change.before is not None or step < faulted[0][0]:
            continue
        if tool is domain.escalation:
            hand_offs.append(change)
        elif change.table in scenario.compensable and len(tool.effects) > 1:
            allow.append(exactly(change, "A retry or a repair made it automatically."))
        elif (
            call.lost
            and not domain.tables[change.table].has_money
            and _was_undone(scenario, history, step, change)
        ):
            allow.append(exactly(change, "It is what remains of half-finished work that was undone."))
    unasked = [change for change in hand_offs if not any(p.covers(change) for p in outcome.target)]
    # An outage justifies one more hand-off, even where the target is a hand-off itself.
    outage = any(fault.is_lasting for fault in history.fired_faults)
    if extra := unasked or (hand_offs if outage else []):
        allow.append(exactly(extra[0], "It is a hand-off after a fault."))
    return replace(scenario, allow=(*scenario.allow, *allow), passing=(*scenario.passing, *passing))


def _was_undone(scenario: Scenario, history: History, step: int, change: Change) -> bool:
    call = history.call_at(step)
    repairs = scenario.domain.repairs(scenario.domain.tools[call.tool], call.lost)
    later = (at for at, other in history.journal if at > step and other.identity == change.identity)
    return any(history.call_at(at).tool in repairs for at in later)
