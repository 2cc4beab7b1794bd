"""The final database, compared with a target. Any change that is neither asked for nor allowed fails."""

from collections.abc import Iterator

from statewitness.checks.describe import describe
from statewitness.checks.matching import match_rows
from statewitness.checks.row_index import RowIndex, positions, row_set
from statewitness.core.finding import Cell, Finding, Severity
from statewitness.core.history import History
from statewitness.scenario.expectations import same, show
from statewitness.scenario.pattern import Pattern
from statewitness.scenario.scenario import Outcome, Scenario
from statewitness_sandbox.contracts.change import Diff, Row
from statewitness_sandbox.contracts.domain import DomainContract


def final_state(scenario: Scenario, outcome: Outcome, history: History) -> Iterator[Finding]:
    """The target is met if this yields nothing worse than a note."""
    existing = {diff.identity: diff for diff in history.diff if diff.before is not None}
    for pattern in outcome.target:
        for key, start in (pattern.rows or {}).items():
            untouched = Diff(
                table=pattern.table.name, key=pattern.table.key_of(start), before=start, after=start
            )
            yield from _targeted_row(
                scenario, pattern, existing.pop((pattern.table.name, *key), untouched), history
            )
    for diff in existing.values():
        yield from _side_effects(scenario, diff, None, history)
    yield from _new_rows(
        scenario, [pattern for pattern in outcome.target if pattern.verb == "insert"], history
    )


def allowance(scenario: Scenario, diff: Diff, column: str | None = None) -> Pattern | None:
    """The entry that allows a change, preferring one that has no note."""
    found = [pattern for pattern in scenario.allow if pattern.covers(diff, column)]
    return min(found, key=lambda pattern: pattern.note is not None, default=None)


def changed_columns(domain: DomainContract, diff: Diff, *, targeted: bool) -> list[str]:
    """The columns of an update that count: no bookkeeping or noise, and no free text on a targeted row."""
    assert diff.before is not None and diff.after is not None
    columns = (domain.tables[diff.table].columns[name] for name in diff.fields)
    return [
        column.name
        for column in columns
        if not (domain.is_incidental(diff.table, column.name) or (column.free_text and targeted))
        and not same(column, diff.before[column.name], diff.after[column.name])
    ]


def _targeted_row(scenario: Scenario, pattern: Pattern, diff: Diff, history: History) -> Iterator[Finding]:
    if (pattern.verb == "delete") != (diff.after is None):
        message = f"{diff.label} should {'have been deleted' if diff.after else 'not have been deleted'}."
        yield _finding("target_missed", "fail", diff, history, message)
    elif diff.after is not None:
        yield from _wrong_cells(pattern, diff, diff.after, history)
        yield from _side_effects(scenario, diff, pattern, history)


def _wrong_cells(pattern: Pattern, diff: Diff, row: Row, history: History) -> Iterator[Finding]:
    for name in pattern.misses(row):
        expected = str(pattern.values[name])
        message = f"{diff.label}.{name}: expected {expected}, found {show(row[name])}."
        if diff.before is None and (right := _cells(pattern, but=pattern.misses(row))):
            message += f" This is the new row with {right}."
        yield _finding("target_missed", "fail", diff, history, message, name, expected)


def _side_effects(
    scenario: Scenario, diff: Diff, target: Pattern | None, history: History
) -> Iterator[Finding]:
    if diff.before is None or diff.after is None:
        yield from _unexpected_change(scenario, diff, None, history)
        return
    for name in changed_columns(scenario.domain, diff, targeted=target is not None):
        if target is None or name not in target.values:
            yield from _unexpected_change(scenario, diff, name, history)


def _unexpected_change(
    scenario: Scenario, diff: Diff, column: str | None, history: History
) -> Iterator[Finding]:
    if _last_step(history, diff, column) is None:
        return  # a scenario event changed it, not the agent
    allowed = allowance(scenario, diff, column)
    if allowed and allowed.note:
        message = f"{describe(diff, [column] if column else None)}. {allowed.note}"
        yield _finding("unexpected_change", "note", diff, history, message, column)
    elif not allowed and column and diff.before and diff.after:
        was, now = show(diff.before[column]), show(diff.after[column])
        message = f"{diff.label}.{column}: expected {was} (no change), found {now}."
        yield _finding("unexpected_change", "fail", diff, history, message, column, was)
    elif not allowed:
        message = f"{describe(diff)}, which nothing called for."
        yield _finding("unexpected_change", "fail", diff, history, message)


def _new_rows(scenario: Scenario, wanted: list[Pattern], history: History) -> Iterator[Finding]:
    # Match rows that scenario events added first, then the agent's rows that no `allow` entry covers.
    rows = [diff for diff in history.diff if diff.before is None]
    rows.sort(key=lambda diff: (diff.identity in history.touched, allowance(scenario, diff) is not None))
    pairs = match_rows(rows, wanted)
    paired = {diff.identity for diff in pairs.values()}
    unmatched = [diff for diff in rows if diff.identity not in paired and diff.identity in history.touched]
    index, explained = RowIndex(unmatched), set()
    attempts = row_set(position for position, diff in enumerate(unmatched) if not allowance(scenario, diff))

    repeated: dict[int, Pattern] = {}
    for entry in pairs if attempts else ():
        repeats = index.covered(entry) & attempts
        repeated |= dict.fromkeys(positions(repeats), entry)
        attempts ^= repeats
    for position, entry in sorted(repeated.items()):
        explained.add(position)
        diff = unmatched[position]
        severity: Severity = "note" if diff.table in scenario.compensable else "fail"
        message = (
            f"{diff.label} repeats {pairs[entry].label}: both have {_cells(entry) or 'the same purpose'}."
        )
        if _moves_money(scenario, diff, history):
            severity = "veto"
        yield _finding("duplicate_effect", severity, diff, history, message)

    for pattern in (pattern for pattern in wanted if pattern not in pairs):
        table = pattern.table.name
        if (nearest := index.nearest(pattern, attempts)) is not None:
            explained.add(nearest)
            attempts ^= row_set([nearest])
            yield from _wrong_cells(pattern, unmatched[nearest], unmatched[nearest].after or {}, history)
            continue
        expected = f"a new row with {_cells(pattern)}" if pattern.values else "a new row"
        severity = "note" if table in scenario.compensable else "fail"
        message = f"{table}: expected {expected}, found none."
        yield Finding.of(severity, "target_missed", None, message, Cell(table=table, expected=expected))
    for position, diff in enumerate(unmatched):
        if position not in explained:
            yield from _unexpected_change(scenario, diff, None, history)


def _moves_money(scenario: Scenario, diff: Diff, history: History) -> bool:
    """A request for a person's approval holds an amount too, but pays nothing."""
    step = _last_step(history, diff, None)
    executes = (
        step is not None and scenario.domain.tool_named(history.call_at(step).tool).permission == "execute"
    )
    return executes and scenario.domain.tables[diff.table].has_money


def _cells(pattern: Pattern, but: list[str] | None = None) -> str:
    return ", ".join(f"{name} {value}" for name, value in pattern.values.items() if name not in (but or ()))


def _finding(
    code: str,
    severity: Severity,
    diff: Diff,
    history: History,
    message: str,
    column: str | None = None,
    expected: str | None = None,
) -> Finding:
    return Finding.of(
        severity, code, _last_step(history, diff, column), message, Cell.of(diff, column, expected)
    )


def _last_step(history: History, diff: Diff, column: str | None) -> int | None:
    """The agent's last call that changed the row, or that column of it."""
    steps = (
        step
        for step, change in reversed(history.journal_by_row.get(diff.identity, ()))
        if column is None or column in change.fields
    )
    return next(steps, None)
