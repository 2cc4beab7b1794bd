"""States that rows passed through and did not end in. The final diff cannot show them."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from statewitness.checks.target import changed_columns
from statewitness.checks.wording import describe
from statewitness.core.finding import Cell, Finding
from statewitness.core.history import History
from statewitness.scenario.expectations import same, show
from statewitness.scenario.scenario import Outcome, Scenario
from statewitness_sandbox.contracts.change import Change, Diff, Row, fold
from statewitness_sandbox.contracts.domain import DomainContract


def detours(scenario: Scenario, outcome: Outcome, history: History) -> Iterator[Finding]:
    targeted = {(pattern.table.name, *key) for pattern in outcome.target for key in pattern.rows or ()}
    by_call = groupby(history.journal, key=itemgetter(0))
    calls = [(step, [change for _, change in entries]) for step, entries in by_call]
    for step, diff, column, end in passing_states(scenario.domain, calls, targeted):
        if not any(pattern.covers(diff, column) for pattern in (*scenario.allow, *scenario.passing)):
            yield _finding(diff, column, step, end)


def passing_states(
    domain: DomainContract, calls: Sequence[tuple[int, Sequence[Change]]], targeted: set[tuple[object, ...]]
) -> Iterator[tuple[int, Diff, str | None, Row | None]]:
    """Each change that did not last: its step, the change, its column, and the row as it ended."""
    if len(calls) < 2:
        return
    journal = [change for _, changes in calls for change in changes]
    first = {change.identity: change.before for change in reversed(journal)}
    last = {change.identity: change.after for change in journal}
    for step, changes in calls:
        # What a call does and undoes within itself is the tool's business.
        for diff in fold(changes):
            start, end = first[diff.identity], last[diff.identity]
            for column in _undone(domain, diff, start, end, targeted=diff.identity in targeted):
                yield step, diff, column, end


def _undone(
    domain: DomainContract, diff: Diff, start: Row | None, end: Row | None, *, targeted: bool
) -> list[str | None]:
    """The columns of one call's change that did not last; None for the whole of a new or deleted row."""
    if diff.before is None:
        return [None] if start is None and end is None else []
    if diff.after is None:
        return [None] if start is not None and end is not None else []
    if start is None or end is None:
        return []
    undone: list[str | None] = []
    for name in changed_columns(domain, diff, targeted=targeted):
        column = domain.tables[diff.table].columns[name]
        # A running total takes other values on the way if independent calls come in another order.
        running_total = column.is_number and start[name] != end[name]
        if not running_total and not any(same(column, diff.after[name], row[name]) for row in (start, end)):
            undone.append(name)
    return undone


def _finding(diff: Diff, column: str | None, step: int, end: Row | None) -> Finding:
    cell = Cell(table=diff.table, row=diff.key, found=diff.after)
    if column and end and diff.after:
        cell = cell.model_copy(
            update={"field": column, "expected": show(end[column]), "found": diff.after[column]}
        )
    change = describe(diff, [column] if column else None)
    message = f"{change}. It did not stay so, but the scenario does not accept that state on the way."
    return Finding(
        code="unexpected_change", layer="state", severity="fail", step=step, message=message, cell=cell
    )
