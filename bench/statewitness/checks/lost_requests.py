"""What a write that never reached its service left undone. It was not run, so the solutions must tell."""

from collections.abc import Sequence

from statewitness.checks.fault_attribution import times_in_solution
from statewitness.core.finding import Finding
from statewitness.core.history import FaultRecord, History, ToolCall
from statewitness.scenario.calls import CallPattern
from statewitness.scenario.scenario import Scenario
from statewitness_sandbox.contracts.change import fold


def not_due_to_lost_requests(
    scenario: Scenario, history: History, faults: Sequence[FaultRecord], findings: list[Finding]
) -> list[Finding]:
    """The findings, less those that the lost writes account for.

    If the agent made all of a solution's other writes and no more, they account for all that is missing.
    If it stopped at one of them, they account for what is missing from the rows that they name.
    """
    made = [call for step, call in history.calls if _counts(scenario, history, step)]
    lost = [
        call
        for call in (history.call_at(step) for fault in faults if not fault.is_event for step in fault.steps)
        if call.fault_traits.times_out and call.fault_traits.blocks
        if sum(other.repeats(call) for other in made) < times_in_solution(scenario, call)
    ]
    if not lost or any(sum(map(call.repeats, made)) > times_in_solution(scenario, call) for call in made):
        return findings
    missing = [f for f in findings if f.code in ("target_missed", "invariant_broken")]
    named = [value for call in lost for value in call.arguments.values()]
    explained: list[Finding] = []
    for outcome in scenario.outcomes:
        writes = [
            CallPattern(
                tool,
                {name: value for name, value in call.arguments.items() if name in tool.sensitive},
                zone=scenario.domain.zone,
            )
            for call in outcome.calls
            if (tool := scenario.domain.tools[call.tool]).writes and not call.may_fail
        ]
        was_lost = [_fits_any(write, lost) for write in _not_made(writes, made)]
        if was_lost and all(was_lost):
            explained = missing
        elif was_lost and was_lost[0] and not explained:
            explained = [
                f
                for f in missing
                if f.cell and f.cell.row and all(key in named for key in f.cell.row.values())
            ]
    return [finding for finding in findings if finding not in explained]


def _counts(scenario: Scenario, history: History, step: int) -> bool:
    """Whether the call is a solution's write, or changed more than any agent may."""
    call, changes = history.call_at(step), fold(history.changes_of(step))
    if call.ok and times_in_solution(scenario, call):
        return True
    if not changes or scenario.domain.tools[call.tool].hands_off:
        return False
    return not all(any(pattern.covers(diff) for pattern in scenario.allow) for diff in changes)


def _not_made(writes: list[CallPattern], made: Sequence[ToolCall]) -> list[CallPattern]:
    left = list(writes)
    for call in made:
        if (index := next((i for i, write in enumerate(left) if _fits_any(write, [call])), None)) is not None:
            del left[index]
    return left


def _fits_any(write: CallPattern, calls: Sequence[ToolCall]) -> bool:
    return any(write.fits(call.tool, call.arguments) for call in calls)
