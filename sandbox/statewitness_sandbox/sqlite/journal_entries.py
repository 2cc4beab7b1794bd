"""Turning a journal's entries into changes. Nothing here depends on the kind of database."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from statewitness_sandbox.contracts.change import Change, Key, differ
from statewitness_sandbox.contracts.schema import Link, Table

INSERTED, DELETED, BEFORE, AFTER = range(4)
Entry = Sequence[Any]
"""A table's number, one of the four sides, and a row's stored values. `AFTER` directly follows `BEFORE`."""
SIDES = {
    "INSERT": [(INSERTED, "NEW")],
    "DELETE": [(DELETED, "OLD")],
    "UPDATE": [(BEFORE, "OLD"), (AFTER, "NEW")],
}
"""The entries that a trigger writes for each event."""
FindRows = Callable[[Table, Mapping[str, Any]], Sequence[Sequence[Any]]]


class _FormerRows:
    """Rows as they were before some entries. A child that goes with its parent still belonged to it."""

    def __init__(self, entries: Sequence[Sequence[Any]], tables: Sequence[Table]) -> None:
        self._entries = entries
        self._tables = tables
        self._indexes: dict[tuple[int, Link], dict[tuple[Any, ...], list[Sequence[Any]]]] = {}

    def find(self, side: int, link: Link, wanted: Sequence[Any]) -> list[Sequence[Any]]:
        if (index := self._indexes.get((side, link))) is None:
            index = self._indexes[side, link] = defaultdict(list)
            for entry in self._entries:
                if entry[1] == side and (table := self._tables[entry[0]]).name == link.parent:
                    values = dict(zip(table.columns, entry[2:], strict=False))
                    index[tuple(values[name] for name in link.parent_columns)].append(entry[2:])
        return index.get(tuple(wanted), [])


class EntryReader:
    def __init__(self, tables: Mapping[str, Table], find: FindRows) -> None:
        """`find` gives a table's current rows by their stored values."""
        self._tables = tables
        self._numbered = list(tables.values())
        self._find = find

    def changes(self, batch: Sequence[Entry], effect: str | None = None) -> Iterator[Change]:
        entries, former = iter(batch), _FormerRows(batch, self._numbered)
        for number, side, *stored in entries:
            table = self._numbered[number]
            old = None if side == INSERTED else stored
            new = stored if side == INSERTED else list(next(entries)[2:]) if side == BEFORE else None
            before, after = (table.row(image) if image else None for image in (old, new))
            if not differ(before, after):
                continue
            parents: dict[tuple[object, ...], tuple[str, Key]] = {}
            for image in filter(None, (old, new)):
                self._collect_parents(table, image, former, parents)
            pairs = [(before, after)]
            if before and after and table.key_of(before) != table.key_of(after):
                pairs = [(before, None), (None, after)]
            for was, now in pairs:
                key, under = table.key_of(was or now or {}), list(parents.values())
                exact = table.not_in_cells(new, now) if new and now else {}
                yield Change(
                    table=table.name, key=key, before=was, after=now, under=under, effect=effect, stored=exact
                )

    def _collect_parents(
        self,
        table: Table,
        stored: Sequence[Any],
        former: _FormerRows,
        found: dict[tuple[object, ...], tuple[str, Key]],
    ) -> None:
        values = dict(zip(table.columns, stored, strict=False))
        for link in table.owning_links:
            wanted = [values[name] for name in link.columns]
            identity = (link.parent, link.parent_columns, *wanted)
            # A row does not belong to another of its own kind, such as the customer who referred it.
            if None in wanted or identity in found or link.parent == table.name:
                continue
            parent = self._tables[link.parent]
            rows = self._find(parent, dict(zip(link.parent_columns, wanted, strict=True)))
            for row in [*former.find(DELETED, link, wanted), *(rows or former.find(BEFORE, link, wanted))]:
                cells = dict(zip(parent.columns, row, strict=False))
                found[identity] = (parent.name, {n: parent.columns[n].cell(cells[n]) for n in parent.key})
                self._collect_parents(parent, row, former, found)
