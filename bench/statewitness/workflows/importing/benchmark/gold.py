"""A task's gold calls as they were played, and the keys about rows that follow from them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from statewitness.scenario.read_changes import OPERATORS
from statewitness.workflows.importing.scenario_keys import escaped
from statewitness.workflows.importing.tau import target_entry
from statewitness_sandbox.benchmark.protocol import Allowance, GoldEntry, Task
from statewitness_sandbox.benchmark.state import TaskState
from statewitness_sandbox.benchmark.tables import HANDOFFS, KEY, OTHER_FIELDS
from statewitness_sandbox.contracts.change import Change, Diff, differ, fold
from statewitness_sandbox.contracts.messages import Request
from statewitness_sandbox.embedded import Embedded
from statewitness_sandbox.faults.proxy import CallOutcome, open_proxy

Entry = dict[str, Any]

ASSERTIONS = "assertions"
"""The table in which each row says whether one of the task's assertions `holds`."""


@dataclass(frozen=True)
class PlayedGold:
    task: Task
    state: TaskState
    outcomes: list[CallOutcome]
    again: list[CallOutcome]
    """Of a second play. What differs between the two is random, and cannot be asked for."""

    @classmethod
    def of(cls, task: Task, state: TaskState) -> "PlayedGold":
        return cls(task, state, _play(task.gold, state), _play(task.gold, state))

    @property
    def calls(self) -> list[tuple[GoldEntry, CallOutcome]]:
        return list(zip(self.task.gold, self.outcomes, strict=True))

    @cached_property
    def unmet_assertions(self) -> list[str]:
        ends = {row[KEY]: row for row in self.state.find(ASSERTIONS, {})} if self._has_assertions else {}
        ends |= {each.key[KEY]: each.after or {} for each in _net(self.outcomes) if each.table == ASSERTIONS}
        return [key for key, row in ends.items() if row.get("holds") is not True]

    @property
    def changes_an_assertion(self) -> bool:
        return any(each.table == ASSERTIONS for each in _net(self.outcomes))

    def target(self) -> Iterator[Entry]:
        """An assertion that holds from the start must still hold at the end."""
        for row in self.state.find(ASSERTIONS, {}) if self._has_assertions else ():
            if row[KEY] not in self.unmet_assertions:
                yield {"update": ASSERTIONS, "where": {KEY: escaped(row[KEY])}, "to": {"holds": True}}
        yield from filter(None, (self._entry(diff, random) for diff, random in self._graded))

    def allow(self) -> Iterator[Entry]:
        yield from map(allow_entry, self.task.may_change)
        if self._has_assertions:
            yield from ({"update": ASSERTIONS, "where": {KEY: escaped(key)}} for key in self.unmet_assertions)
        for diff, random in self._graded:
            if diff.before and diff.after:
                columns = self.state.domain.tables[diff.table].columns
                if free := [name for name in diff.fields if name in random or columns[name].free_text]:
                    yield {"update": diff.table, "where": escaped(diff.key), "fields": free}
        yield {"insert": HANDOFFS}

    def passing(self) -> Iterator[Entry]:
        """A cell that the gold calls change twice passes through other values if their order differs."""
        if self._has_assertions and self.state.rows[ASSERTIONS]:
            yield {"change": ASSERTIONS}
        changes = [change for served in self.outcomes for change in served.changes if self._is_graded(change)]
        updates = [change for change in changes if change.before and change.after]
        times = Counter((change.table, change.key[KEY], name) for change in updates for name in change.fields)
        for table, key in dict.fromkeys(cell[:2] for cell, count in times.items() if count > 1):
            if key in self.state.rows[table]:
                fields = [name for (*row, name), count in times.items() if row == [table, key] and count > 1]
                yield {"update": table, "where": {KEY: escaped(key)}, "fields": fields}
        lasting = {diff.identity for diff in _net(self.outcomes)}
        gone = (
            change
            for change in changes
            if not (change.before and change.after) and change.identity not in lasting
        )
        yield from (
            {"insert" if each.after else "delete": each.table}
            for each in gone
            if each.after or each.key[KEY] in self.state.rows[each.table]
        )

    @property
    def _has_assertions(self) -> bool:
        return ASSERTIONS in self.state.rows

    @cached_property
    def _graded(self) -> list[tuple[Diff, set[str]]]:
        """Each net change that belongs in the target, with its random columns."""
        first, second = (
            [each for each in _net(play) if self._is_graded(each)] for play in (self.outcomes, self.again)
        )
        if [each.table for each in first] != [each.table for each in second]:
            return [(diff, set()) for diff in first]  # the proof will say that it cannot be repeated
        return [
            (
                one,
                {
                    name
                    for name, cell in (one.after or {}).items()
                    if differ(cell, (other.after or {}).get(name))
                },
            )
            for one, other in zip(first, second, strict=True)
        ]

    def _is_graded(self, diff: Diff) -> bool:
        """A table that may change in any way, unremarked, is not."""
        free = (each.table for each in self.task.may_change if not (each.where or each.columns or each.note))
        return diff.table not in (ASSERTIONS, HANDOFFS, *free)

    def _entry(self, diff: Diff, random: set[str]) -> Entry | None:
        executed = [(call.arguments, served.changes) for call, served in self.calls]
        entry: Entry | None = target_entry(diff, self.state.domain, executed)
        if not entry or not diff.after:
            return entry
        part = "to" if diff.before else "with"
        own_ids = (
            ()
            if diff.before or KEY in entry[part]
            else [n for n, cell in diff.after.items() if cell == diff.key[KEY]]
        )
        cells = {
            name: {"one_of": [cell]} if _reads_as_operator(diff.after[name]) else cell
            for name, cell in entry[part].items()
            if name not in (*random, *own_ids) and (name != OTHER_FIELDS or cell is not None)
        }
        return entry | {part: cells} if cells or not diff.before else None


def allow_entry(allowance: Allowance) -> Entry:
    verb = "update" if allowance.columns else "change"
    keys = {
        verb: allowance.table,
        "where": escaped(allowance.where),
        "fields": allowance.columns,
        "note": allowance.note,
    }
    return {key: value for key, value in keys.items() if value}


def _reads_as_operator(cell: object) -> bool:
    return isinstance(cell, dict) and len(cell) == 1 and min(cell) in OPERATORS


def _play(gold: Sequence[GoldEntry], state: TaskState) -> list[CallOutcome]:
    with open_proxy(Embedded(), state) as proxy:
        return [
            proxy.call(Request(tool=each.tool, arguments=each.arguments, actor=each.actor)) for each in gold
        ]


def _net(outcomes: Sequence[CallOutcome]) -> list[Diff]:
    changes: list[Change] = [change for served in outcomes for change in served.changes]
    return fold(changes)
