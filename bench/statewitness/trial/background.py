"""Which call set going the changes that a real application commits after it has answered."""

from collections.abc import Sequence
from itertools import groupby

from statewitness.core.history import Call, Event, LateCommitEvent
from statewitness_sandbox.contracts.change import Change
from statewitness_sandbox.contracts.domain import DomainContract


def attributed(
    changes: Sequence[Change], events: Sequence[Event], domain: DomainContract
) -> list[LateCommitEvent]:
    """Each goes to the write that touched most of the same rows, or else to the latest write or call."""
    calls = {step: event for step, event in enumerate(events) if isinstance(event, Call) and event.at}
    touched = {step: _rows(call.changes) | _values(call) for step, call in calls.items()}
    for event in events:
        if isinstance(event, LateCommitEvent):
            touched[event.call] |= _rows(event.changes)

    def cause(change: Change) -> int:
        rows = _rows([change])
        rows |= {str(row[-1]) for row in rows if isinstance(row, tuple)}

        def likelihood(step: int) -> tuple[bool, bool, int, int]:
            call, tool = calls[step], domain.tools.get(calls[step].tool)
            was_served = call.ok or bool(call.changes) or bool(call.strike and not call.fault_traits.blocks)
            return not tool or tool.writes, was_served, len(rows & touched[step]), step

        return max(calls, key=likelihood)

    return [
        LateCommitEvent(call=step, background=True, ok=True, result=None, changes=list(group))
        for step, group in groupby(changes, cause)
    ]


def _rows(changes: Sequence[Change]) -> set[object]:
    """Those changed, and those that they belong to."""
    return {
        (table, *key.values())
        for change in changes
        for table, key in [(change.table, change.key), *change.under]
    }


def _values(call: Call) -> set[object]:
    """A call that only queues a job changes no row, but its arguments may hold one's key."""
    return {str(value) for value in call.arguments.values()}
