"""A scenario's `target`, `allow` and `passing`, from what a trial changed and what other plays did."""

import time
from collections.abc import Iterator, Sequence
from datetime import datetime
from decimal import Decimal
from itertools import groupby
from operator import itemgetter
from typing import Any

from statewitness.checks.target import allowance, changed_columns
from statewitness.checks.transient_changes import find_transient_changes
from statewitness.core.mentions import mentions, sole_amount
from statewitness.core.storable import leaves
from statewitness.scenario.read_changes import OPERATORS
from statewitness.workflows.drafting.calls import Calls
from statewitness.workflows.drafting.columns import essential_fields, essential_kind, is_time
from statewitness.workflows.drafting.names import Names
from statewitness.workflows.drafting.plays import Play, Slot
from statewitness.workflows.importing.scenario_keys import escaped
from statewitness_sandbox.contracts.change import Diff, Row, differ
from statewitness_sandbox.contracts.currencies import written
from statewitness_sandbox.contracts.identifiers import Identifier, looks_like_id, noun_of
from statewitness_sandbox.contracts.money_columns import inherited_currencies, money_column
from statewitness_sandbox.contracts.schema import Column, Table
from statewitness_sandbox.contracts.world import LiveDomain

Entry = dict[str, Any]
_ANY = object()
_HOUR = 3600


def name_rows(shown: Play, names: Names) -> None:
    """Name each starting row that changed, or that a changed cell refers to."""
    tables = shown.scenario.domain.tables
    for diff in shown.diffs.values():
        table = tables[diff.table]
        if diff.before and (row := names.lookup(table, diff.key)):
            names.of_row(row)
        for link in table.links:
            if diff.after and link.columns[0] in diff.fields and diff.after[link.columns[0]] is not None:
                names.of_cell(tables[link.parent], link.parent_columns[0], diff.after[link.columns[0]])


class Changes:
    """`again` started from the rows that `shown` did, and `other` from another draw, if there is one."""

    def __init__(self, shown: Play, again: Play, other: Play, names: Names, calls: Calls) -> None:
        self.target: list[Entry] = []
        self.allow: list[Entry] = []
        self.passing: list[Entry] = []
        self.amounts: dict[str, str] = {}
        """Those that moved, as they read and as the scenario writes them."""
        self.review: list[str] = []
        self.problems: list[str] = []
        self._shown, self._again, self._other = shown, again, other
        self._names = names
        self._calls = calls
        self._domain = shown.scenario.domain
        self._left_out: list[str] = []
        for slot, diff in shown.diffs.items():
            self._add(slot, diff)
        self._add_passing()
        if uneven := sorted({slot[0] for slot in shown.diffs.keys() ^ again.diffs.keys()}):
            self.problems.append(f"Played again, the calls changed other rows of {', '.join(uneven)}.")
        if self._left_out:
            listed = ", ".join(dict.fromkeys(self._left_out))
            self.review.append(f"These may hold anything, since another trial would differ: {listed}.")

    def _add(self, slot: Slot, diff: Diff) -> None:
        table, by_reads = self._domain.tables[diff.table], self._shown.is_by_reads(diff)
        if diff.before is None:
            counted = [n for n in diff.fields if not self._domain.is_incidental(table.name, n)]
            if (by_reads and not table.has_money) or not counted:
                self._allow({"insert": table.name}, diff, [None])
                return
            cells = self._cells(slot, diff, [name for name in counted if not table.columns[name].free_text])
            self.target.append({"insert": table.name} | ({"with": cells} if cells else {}))
            return
        row = self._row(diff)
        if diff.after is None:
            self.target.append({"delete": row})
            return
        # Free text is the agent's to word, and counts only if it is all that changed.
        changed = changed_columns(self._domain, diff, targeted=not by_reads) or changed_columns(
            self._domain, diff, targeted=False
        )
        # Reading is never required, so what it does to a row is not either, unless that matters.
        needed = [n for n in changed if not by_reads or essential_kind(table, table.columns[n])]
        steps = {name: step for name in needed if (step := self._step(slot, diff, name)) is not _ANY}
        cells = self._cells(slot, diff, [name for name in needed if name not in steps])
        if cells or steps:
            self.target.append({"update": row} | {k: v for k, v in (("to", cells), ("by", steps)) if v})
        if loose := [name for name in changed if name not in cells and name not in steps]:
            self._allow({"update": table.name if by_reads else row, "fields": loose}, diff, loose)

    def _row(self, diff: Diff) -> str:
        """A row that one of the scenario's events made has no name, and stands as its table."""
        row = self._names.lookup(self._domain.tables[diff.table], diff.key)
        return self._names.of_row(row) if row else diff.table

    def _allow(self, entry: Entry, diff: Diff, columns: Sequence[str | None]) -> None:
        is_allowed = all(allowance(self._shown.scenario, diff, name) for name in columns)
        if entry not in self.allow and not is_allowed:
            self.allow.append(entry)

    def _add_passing(self) -> None:
        journal = (each for each in self._shown.history.journal if not self._domain.is_noise(each[1]))
        calls = [(step, [c for _, c in changes]) for step, changes in groupby(journal, key=itemgetter(0))]
        for _, diff, name, _ in find_transient_changes(self._domain, calls, set()):
            entry: Entry = {"delete": self._row(diff)} if diff.before else {"insert": diff.table}
            if name and diff.after:
                table = self._domain.tables[diff.table]
                is_pinned = essential_kind(table, table.columns[name]) in ("money", "a status")
                state = {"to": {name: escaped(diff.after[name])}} if is_pinned else {"fields": [name]}
                entry = {"update": self._row(diff), **state}
            if entry not in self.passing:
                self.passing.append(entry)

    def _counterparts(self, slot: Slot, diff: Diff) -> tuple[Diff | None, Diff | None]:
        """The same change in the two plays. Another draw may change its rows in another order."""
        key = self._names.key_in_other_draw(self._row(diff)) if diff.before else None
        named = (each for each in self._other.diffs.values() if (each.table, each.key) == (diff.table, key))
        return self._again.diffs.get(slot), next(named, self._other.diffs.get(slot))

    def _step(self, slot: Slot, diff: Diff, name: str) -> Any:
        """What was added to a running total."""
        table = self._domain.tables[diff.table]
        column = table.columns[name]
        steps = [_added(each, name) for each in (diff, *self._counterparts(slot, diff))]
        if not column.is_number or essential_kind(table, column) in ("an owner", "a status"):
            return _ANY
        if self._is_clock_reading(table, column, (diff.after or {})[name]):
            return _ANY
        if None in steps or steps[0] != steps[1] or (self._was_sent(diff, name) and not column.money):
            return _ANY
        return next(self._expressions(table, column, diff.after or {}, steps[0], steps[2]), _ANY)

    def _was_sent(self, diff: Diff, name: str) -> bool:
        cell = (diff.after or {})[name]
        return any(call.arguments.get(name) == cell for call in self._calls.kept.values())

    def _cells(self, slot: Slot, diff: Diff, names: Sequence[str]) -> dict[str, Any]:
        cells = {name: self._cell(slot, diff, name) for name in names}
        return {name: cell for name, cell in cells.items() if cell is not _ANY}

    def _cell(self, slot: Slot, diff: Diff, name: str) -> Any:
        assert diff.after
        table = self._domain.tables[diff.table]
        column, cell, where = table.columns[name], diff.after[name], f"{diff.table}.{name}"
        kind = essential_kind(table, column)
        again, other = (
            found.after[name] if found and found.after else cell for found in self._counterparts(slot, diff)
        )
        if self._is_new_id(table, column, cell) or (diff.before is None and not kind and cell in (None, "")):
            return _ANY
        if is_time(column) and cell is not None and not self._shown.was_sent(str(cell)[:10]):
            is_now = column.python_type is datetime and 0 <= self._shown.hours_from_start(cell) < 1
            if diff.before and is_now and not isinstance(self._domain, LiveDomain):
                return {"within": "1h"}
            self._left_out += [] if is_now and not diff.before else [where]
            return _ANY
        if self._is_clock_reading(table, column, cell):
            self._left_out += [where] if diff.before else []
            return _ANY
        if not differ(cell, again) and (kind or not self._is_incidental_text(column, cell)):
            for expression in self._expressions(table, column, diff.after, cell, other):
                return expression
        if not kind:
            self._left_out.append(where)
            if fields := essential_fields(cell):
                self.problems.append(f"{where} differs by trial, so nothing checks the {fields[0]} in it.")
            return _ANY
        if differ(cell, again):
            self.problems.append(f"{where} is {kind}, and was {cell!r} in one play and {again!r} in another.")
        else:
            self.problems.append(
                f"{where} is {kind}, and differs by draw. Fix what it follows from in given."
            )
        return self._literal(table, column, diff.after, cell)

    def _is_clock_reading(self, table: Table, column: Column, cell: object) -> bool:
        """Whether it is the real time as a Unix number. Two plays in one second would agree on it."""
        if not (isinstance(self._domain, LiveDomain) and isinstance(cell, int | float)):
            return False
        is_now = any(abs(cell / unit - time.time()) < _HOUR for unit in (1, 1e3, 1e6, 1e9))
        return is_now and not essential_kind(table, column) and not self._shown.was_sent(str(cell))

    def _is_new_id(self, table: Table, column: Column, cell: object) -> bool:
        """Of this row or another new one. An agent that made one row more would get other ids."""
        generated = self._calls.generated
        for link in table.links:
            if column.name in link.columns:
                parent = link.parent_columns[link.columns.index(column.name)]
                is_new = self._names.lookup(self._domain.tables[link.parent], {parent: cell}) is None
                return cell is not None and is_new and len(link.columns) == 1
        if self._is_starting_text(cell):
            return False
        if cell in generated.get(Identifier(table.name, column.name), ()):
            return True
        is_id = looks_like_id(column.name) and essential_kind(table, column) is None
        if is_new := is_id and str(cell) in map(str, self._calls.new_ids()):
            self._left_out.append(f"{table.name}.{column.name}")
        return is_new

    def _is_starting_text(self, cell: object) -> bool:
        """Such as `LAMP-1`, which holds a new row's id only by chance."""
        return isinstance(cell, str) and any(self._names.equal_to(cell))

    def _is_incidental_text(self, column: Column, cell: object) -> bool:
        """Whether it holds a new id, the real date, or wording that was the agent's to choose."""
        now = self._shown.scenario.initial_state.now
        days = (f"{now:%Y-%m-%d}", f"{now:%Y%m%d}") if isinstance(self._domain, LiveDomain) else ()
        texts = [text for text in leaves(cell, str) if not (is_time(column) or self._is_starting_text(text))]
        if any(self._calls.holds_new_id(text) or any(day in text for day in days) for text in texts):
            return True
        said = "\n".join(message.text for _, message in self._shown.history.said_by("customer"))
        for call in self._calls.kept.values():
            tool = self._domain.tools[call.tool]
            for name, value in call.arguments.items():
                schema = repr(tool.schema["parameters"]["properties"].get(name))
                is_free = isinstance(value, str) and "'enum'" not in schema and "'$ref'" not in schema
                if is_free and value and name not in tool.sensitive and any(value in t for t in texts):
                    return True
                if is_free and value in texts and " " in value and not mentions(said, value):
                    self.review.append(f"{column.name} must be just as it was sent, which nobody asked for.")
        return False

    def _expressions(self, table: Table, column: Column, row: Row, cell: Any, other: Any) -> Iterator[Any]:
        """The ways to write a value that are right in the other draw too, the most readable first."""
        for link in table.links if cell is not None else ():
            if link.columns == (column.name,):
                parent = self._domain.tables[link.parent]
                yield from filter(None, [self._names.of_cell(parent, link.parent_columns[0], cell)])
        references = [
            (noun_of(found.column.name) != noun_of(column.name), reference, found)
            for reference, found in self._names.equal_to(cell)
            if found.column and found.column.money == column.money and not column.is_json
            if not differ(self._names.in_other_draw(reference), other)
        ]
        for _, reference, found in sorted(references, key=itemgetter(0)):
            unique = self._domain.identifiers.columns[found.table.name]
            is_id = isinstance(cell, str) and found.column and found.column.name in unique
            if is_id or differ(cell, other):
                if column.money:
                    self.amounts.setdefault(self._names.written(reference), reference)
                yield reference
        if not differ(cell, other):
            yield self._literal(table, column, row, cell)

    def _literal(self, table: Table, column: Column, row: Row, cell: Any) -> Any:
        if not (column.money and column.is_number) or cell is None:
            reads_as_operator = isinstance(cell, dict) and len(cell) == 1 and min(cell) in OPERATORS
            return {"one_of": [escaped(cell)]} if reads_as_operator else escaped(cell)
        mark = money_column(column)
        priced = row | inherited_currencies(table, row, self._names.given.builder.find) | {column.name: cell}
        amount, currency = mark.amount(priced), mark.currency(priced)
        if amount:
            self.amounts.setdefault(written(abs(amount), currency), written(abs(amount), currency))
        text = written(amount, currency)
        # The currency may be unknown, as when a parent that is new holds it, or the amount finer than a cent.
        is_exact = (read := sole_amount(text)) and read.value == abs(amount)
        return text if is_exact and mark.stated_currency(priced) else cell


def _added(diff: Diff | None, name: str) -> float | None:
    if not (diff and diff.before and diff.after):
        return None
    before, after = diff.before[name], diff.after[name]
    if not all(type(each) in (int, float) for each in (before, after)):
        return None
    return type(after)(Decimal(str(after)) - Decimal(str(before)))  # type: ignore[no-any-return]
