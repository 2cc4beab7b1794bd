"""The journal: triggers record every row change, so that a service cannot forget to."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from statewitness_sandbox.contracts.change import Change, Key, differ
from statewitness_sandbox.contracts.schema import Link, Table, quote
from statewitness_sandbox.sqlite.databases import find_rows

_INSERTED, _DELETED, _BEFORE, _AFTER = range(4)


def install(connection: sqlite3.Connection, tables: Mapping[str, Table]) -> None:
    # Untyped columns hold each value exactly; JSON built in SQL would round floats and refuse blobs.
    width = max(len(table.columns) for table in tables.values())
    connection.execute(f"CREATE TABLE _journal (source, side, {', '.join(f'v{i}' for i in range(width))})")
    for number, table in enumerate(tables.values()):
        events = {
            "INSERT": [(_INSERTED, "NEW")],
            "DELETE": [(_DELETED, "OLD")],
            "UPDATE": [(_BEFORE, "OLD"), (_AFTER, "NEW")],
        }
        slots = ", ".join(f"v{i}" for i in range(len(table.columns)))
        for event, sides in events.items():
            images = ", ".join(
                f"({number}, {side}, {', '.join(f'{image}.{quote(name)}' for name in table.columns)})"
                for side, image in sides
            )
            connection.execute(
                f"CREATE TRIGGER _journal_{number}_{event} AFTER {event} ON {quote(table.name)} "
                f"BEGIN INSERT INTO _journal (source, side, {slots}) VALUES {images}; END"
            )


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


class Journal:
    """Reads one database's journal, each entry once."""

    def __init__(self, connection: sqlite3.Connection, tables: Mapping[str, Table]) -> None:
        self._connection = connection
        self._tables = tables
        self._numbered = list(tables.values())
        self._read = 0

    def take(self, effect: str | None = None) -> list[Change]:
        entries = self._connection.execute("SELECT * FROM _journal WHERE rowid > ?", (self._read,)).fetchall()
        self._read += len(entries)
        return (
            list(self._changes(iter(entries), _FormerRows(entries, self._numbered), effect))
            if entries
            else []
        )

    def _changes(
        self, entries: Iterator[Sequence[Any]], former: _FormerRows, effect: str | None
    ) -> Iterator[Change]:
        for number, side, *stored in entries:
            table = self._numbered[number]
            old = None if side == _INSERTED else stored
            new = stored if side == _INSERTED else list(next(entries)[2:]) if side == _BEFORE else None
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
        for link in table.links:
            wanted = [values[name] for name in link.columns]
            identity = (link.parent, link.parent_columns, *wanted)
            # A row does not belong to another of its own kind, such as the customer who referred it.
            if None in wanted or identity in found or link.parent == table.name:
                continue
            parent = self._tables[link.parent]
            rows = find_rows(self._connection, parent, dict(zip(link.parent_columns, wanted, strict=True)))
            for row in [*former.find(_DELETED, link, wanted), *(rows or former.find(_BEFORE, link, wanted))]:
                cells = dict(zip(parent.columns, row, strict=False))
                found[identity] = (parent.name, {n: parent.columns[n].cell(cells[n]) for n in parent.key})
                self._collect_parents(parent, row, former, found)
