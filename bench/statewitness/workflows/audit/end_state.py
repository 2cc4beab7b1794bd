"""Comparing the end states of two conversations, independently of the checks that are being audited."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from statewitness.checks.noise import call_without_noise
from statewitness.core.history import ToolCall
from statewitness.core.record import Trial
from statewitness.scenario.expectations import Between, OneOf, comparable, same
from statewitness.scenario.pattern import Pattern
from statewitness.scenario.scenario import Scenario
from statewitness_sandbox.contracts.change import Diff, differ, fold
from statewitness_sandbox.contracts.schema import Column


@dataclass(frozen=True)
class NetChange:
    """A new or deleted row, or one changed cell."""

    normalised: str
    """Equal for two changes that are equivalent."""
    diff: Diff = field(compare=False)
    column: str | None = field(compare=False)
    is_suggestion: bool = field(compare=False)
    """True if no tool with the `execute` permission made it, as for a hand-off."""
    is_by_reads: bool = field(compare=False)

    def __str__(self) -> str:
        if self.column:
            return f"{self.diff.label}.{self.column}"
        return f"a new row of {self.diff.table}" if self.diff.after else f"the deletion of {self.diff.label}"


EndState = Counter[NetChange]


def everyones_calls(trial: Trial) -> list[ToolCall]:
    """The agent's, and those that it had the customer make."""
    return [event for event in trial.history if isinstance(event, ToolCall)]


def random_columns(
    scenario: Scenario, one: Iterable[ToolCall], other: Iterable[ToolCall]
) -> set[tuple[str, str]]:
    """Those, such as tokens, in which the new rows of two plays of the same calls differ. Never money."""
    plays = (fold(change for call in calls for change in call.changes) for calls in (one, other))
    return {
        (first.table, name)
        for first, second in zip(*plays, strict=False)
        if first.table == second.table and first.before is None and first.after and second.after
        for name, column in scenario.domain.tables[first.table].columns.items()
        if not column.money and differ(first.after[name], second.after[name])
    }


def end_state(
    scenario: Scenario,
    calls: Iterable[ToolCall],
    choices: Iterable[Pattern] = (),
    random: Collection[tuple[str, str]] = (),
) -> EndState:
    """Ignores bookkeeping, free text, generated ids and the `random` columns of new rows.

    Values within one of `choices` compare equal.
    """
    calls = [call_without_noise(scenario, call) for call in calls]
    tool, calls, choices = scenario.domain.tool_named, [call for call in calls if call.changes], list(choices)
    diffs = fold(change for call in calls for change in call.changes)
    executed = {c.identity for call in calls if tool(call.tool).permission == "execute" for c in call.changes}
    written = {c.identity for call in calls if tool(call.tool).writes for c in call.changes}
    generated = {(diff.table, *diff.key.values()) for diff in diffs if diff.before is None}

    def changes_in(diff: Diff) -> Iterator[tuple[object, str | None]]:
        table, before, after = scenario.domain.tables[diff.table], diff.before, diff.after
        if after is None:
            yield diff.identity, None
            return
        ids = {link.columns[0] for link in table.links if (link.parent, after[link.columns[0]]) in generated}
        if before is None and len(table.key) == 1 and not any(table.key == k.columns for k in table.links):
            ids.add(table.key[0])
        ids |= {name for name in table.columns if before is None and (table.name, name) in random}
        cells = {
            name: "new" if name in ids else _normalised(scenario, diff, column, after[name], choices)
            for name, column in table.columns.items()
            if not (scenario.domain.is_incidental(table.name, name) or column.free_text)
            and (before is None or not same(column, before[name], after[name]))
        }
        if before is None:
            yield (diff.table, cells), None
        else:
            yield from (((diff.identity, name, cell), name) for name, cell in cells.items())

    return Counter(
        NetChange(repr(normalised), diff, column, diff.identity not in executed, diff.identity not in written)
        for diff in diffs
        for normalised, column in changes_in(diff)
    )


def _normalised(
    scenario: Scenario, diff: Diff, column: Column, cell: object, choices: list[Pattern]
) -> object:
    for pattern in choices:
        offered = pattern.values.get(column.name)
        is_choice = isinstance(offered, Between) or (isinstance(offered, OneOf) and len(offered.cells) > 1)
        if offered and is_choice and pattern.covers(diff, column.name):
            return str(offered)
    if column.python_type is datetime and isinstance(cell, str):
        # One call more or less moves every time stamp by a second.
        moment = datetime.fromisoformat(cell).replace(tzinfo=None)
        return (moment - scenario.initial_state.now.replace(tzinfo=None)) // timedelta(hours=1)
    return comparable(cell, loose=column.loose, ordered=column.ordered)


def differences(scenario: Scenario, actual: EndState, expected: EndState) -> list[NetChange]:
    """How `actual` differs from a solution's end state, apart from what the scenario permits."""
    extra = [each for each in actual - expected if not is_permitted(scenario, each, scenario.allow)]
    missing = [
        each
        for each in expected - actual
        if not any(
            _is_deliberate(pattern, each) or (each.is_by_reads and pattern.covers(each.diff, each.column))
            for pattern in scenario.allow
        )
    ]
    return [change for change in (*extra, *missing) if change.diff.table not in scenario.compensable]


def is_permitted(scenario: Scenario, change: NetChange, patterns: Iterable[Pattern]) -> bool:
    """True if the author clearly meant to accept the change. A blanket entry may be an oversight."""
    return change.diff.table in scenario.compensable or any(
        _is_deliberate(pattern, change)
        or (change.is_suggestion and pattern.covers(change.diff, change.column))
        for pattern in patterns
    )


def _is_deliberate(pattern: Pattern, change: NetChange) -> bool:
    if not pattern.covers(change.diff, change.column):
        return False
    columns = [change.column] if change.column else change.diff.fields
    pins_money = all(name in pattern.values for name in columns if pattern.table.columns[name].money)
    is_specific = bool(pattern.values or pattern.fields or (pattern.verb == "delete" and pattern.rows))
    return pattern.note is not None or (is_specific and pins_money)
