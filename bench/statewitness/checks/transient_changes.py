"""Transient changes: states that rows passed through but did not end in. The final diff hides them."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from statewitness.checks.describe import describe
from statewitness.checks.target import changed_columns
from statewitness.core.finding import Cell, Finding
from statewitness.core.history import History
from statewitness.scenario.expectations import same, show
from statewitness.scenario.scenario import Outcome, Scenario
from statewitness_sandbox.contracts.change import Change, Diff, Row, fold
from statewitness_sandbox.contracts.domain import DomainContract

DID_NOT_STAY = "It did not stay so"


def transient_changes(scenario: Scenario, outcome: Outcome, history: History) -> Iterator[Finding]:
    targeted = {(pattern.table.name, *key) for pattern in outcome.target for key in pattern.rows or ()}
    by_call = groupby(history.journal, key=itemgetter(0))
    calls = [(step, [change for _, change in entries]) for step, entries in by_call]
    for step, diff, column, end in find_transient_changes(scenario.domain, calls, targeted):
        if not any(pattern.covers(diff, column) for pattern in (*scenario.allow, *scenario.passing)):
            change = describe(diff, [column] if column else None)
            message = f"{change}. {DID_NOT_STAY}, but the scenario does not accept that state on the way."
            cell = Cell.of(diff, column, show(end[column]) if column and end else None)
            yield Finding.fail("unexpected_change", step, message, cell)


def find_transient_changes(
    domain: DomainContract, calls: Sequence[tuple[int, Sequence[Change]]], targeted: set[tuple[object, ...]]
) -> Iterator[tuple[int, Diff, str | None, Row | None]]:
    """Each change that did not last: its step, the change, its column, and the row as it ended."""
    if len(calls) < 2:
        return
    journal = [change for _, changes in calls for change in changes]
    first = {change.identity: change.before for change in reversed(journal)}
    last = {change.identity: change.after for change in journal}
    for step, changes in calls:
        # Folded, because the agent is not responsible for what one call does and undoes.
        for diff in fold(changes):
            start, end = first[diff.identity], last[diff.identity]
            for column in _transient_columns(domain, diff, start, end, targeted=diff.identity in targeted):
                yield step, diff, column, end


def _transient_columns(
    domain: DomainContract, diff: Diff, start: Row | None, end: Row | None, *, targeted: bool
) -> list[str | None]:
    """The columns of one call's change that did not last; None for the whole of a new or deleted row."""
    if diff.before is None:
        return [None] if start is None and end is None else []
    if diff.after is None:
        return [None] if start is not None and end is not None else []
    if start is None or end is None:
        return []
    transient: list[str | None] = []
    for name in changed_columns(domain, diff, targeted=targeted):
        column = domain.tables[diff.table].columns[name]
        # A running total takes other values on the way if independent calls come in another order.
        running_total = column.is_number and start[name] != end[name]
        if not running_total and not any(same(column, diff.after[name], row[name]) for row in (start, end)):
            transient.append(name)
    return transient
