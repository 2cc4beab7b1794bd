"""What a real application made of a fault in an outside service. The agent answers for the rest."""

from collections import Counter
from collections.abc import Iterator, Sequence

from statewitness.checks.fault_attribution import (
    STATE_CODES,
    is_intermediate_value,
    is_right_write,
    times_in_solution,
)
from statewitness.core.finding import Finding
from statewitness.core.history import FaultRecord, History
from statewitness.scenario.scenario import Scenario
from statewitness_sandbox.contracts.change import Diff, fold

_LEFT_UNDONE = ("target_missed", "invariant_broken")
_NEVER_REACHED = ("fact_not_told", "missing_step")


def failure_records(scenario: Scenario, history: History) -> Iterator[Diff]:
    """What the application wrote down of the failure, such as a refund whose status is `failed`."""
    for step, call in history.calls:
        if call.met_outside_fault and times_in_solution(scenario, call):
            for diff in fold(history.changes_of(step)):
                is_new_in_database = diff.before is None and not scenario.domain.tables[diff.table].is_outside
                if is_new_in_database and not _is_wanted(scenario, diff):
                    yield diff


def not_due_to_outside_faults(
    scenario: Scenario, history: History, faults: Sequence[FaultRecord], findings: list[Finding]
) -> list[Finding]:
    """The findings, less those that follow from how the application met these faults."""
    struck = [
        step
        for fault in faults
        if not fault.is_event
        for step in fault.steps
        if history.call_at(step).met_outside_fault and is_right_write(scenario, history, step)
    ]
    for step in struck:
        call = history.call_at(step)
        tries = [at for at, other in history.calls if other.repeats(call)]
        worked = next((at for at in tries if at >= step and history.call_at(at).ok), None)
        blameless = [at for at in tries if at >= step and (worked is None or at <= worked)]
        if _could_be_seen(scenario, history, step):
            blameless = [step]
        again = [at for at in tries if at not in blameless and history.changes_of(at)]
        if len(again) >= max(times_in_solution(scenario, call), 1):
            continue
        undone: tuple[str, ...] = ()
        if worked is None:
            undone = (*_LEFT_UNDONE, *_NEVER_REACHED)
        elif _made_every_write(scenario, history):
            undone = _LEFT_UNDONE
        findings = [
            each
            for each in findings
            if not (
                each.code in undone
                if each.step is None
                else each.code in STATE_CODES and each.step in blameless
            )
            and not (worked is None and is_intermediate_value(scenario, history, each))
        ]
    return findings


def _could_be_seen(scenario: Scenario, history: History, step: int) -> bool:
    """Whether a read would have shown that the write had gone through, so that a retry is a mistake."""
    domain = scenario.domain
    kept = [diff for diff in fold(history.changes_of(step)) if not domain.tables[diff.table].is_outside]
    return bool(domain.remedy_for(domain.tools[history.call_at(step).tool])) and any(
        _is_wanted(scenario, diff) for diff in kept
    )


def _is_wanted(scenario: Scenario, diff: Diff) -> bool:
    return any(
        pattern.covers(diff) and not (diff.after and pattern.misses(diff.after))
        for outcome in scenario.outcomes
        for pattern in outcome.target
    )


def _made_every_write(scenario: Scenario, history: History) -> bool:
    tools = scenario.domain.tools
    made = Counter(
        call.tool
        for step, call in history.calls
        if call.ok and (times_in_solution(scenario, call) or history.changes_of(step))
    )
    return any(
        not Counter(c.tool for c in outcome.calls if tools[c.tool].writes and not c.may_fail) - made
        for outcome in scenario.outcomes
    )
