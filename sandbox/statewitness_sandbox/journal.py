"""The journal: triggers record every row change, so that a service cannot forget to."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from pydantic import BaseModel, ConfigDict

from statewitness_sandbox.schema import Key, Row, Table, label, quote

_INSERTED, _DELETED, _BEFORE, _AFTER = range(4)


def _differ(one: Any, other: Any) -> bool:
    """As `!=`, except that in a JSON column true is not 1."""
    if one != other:
        return True
    if isinstance(one, dict):
        return any(_differ(item, other[key]) for key, item in one.items())
    if isinstance(one, list):
        return any(map(_differ, one, other))
    return isinstance(one, bool) != isinstance(other, bool)


class Diff(BaseModel):
    """One row before and after. `before` is None for a new row, and `after` for a deleted one."""

    model_config = ConfigDict(frozen=True)

    table: str
    key: Key
    before: Row | None
    after: Row | None

    @property
    def label(self) -> str:
        return label(self.table, self.key)

    @property
    def identity(self) -> tuple[object, ...]:
        return (self.table, *self.key.values())

    @property
    def fields(self) -> list[str]:
        """The columns that differ; all of them for a new or deleted row."""
        before, after = self.before, self.after
        if before is None or after is None:
            return list(before or after or ())
        return [name for name, value in after.items() if _differ(before[name], value)]


class Change(Diff):
    """One entry of the journal."""

    under: list[tuple[str, Key]] = []
    """Every row that this one belongs to, by its foreign keys and theirs, before or after the change."""
    effect: str | None = None


def fold(changes: Iterable[Diff]) -> list[Diff]:
    """The net diff: each row's first and last state, without the rows that ended as they began."""
    first: dict[tuple[object, ...], Diff] = {}
    last: dict[tuple[object, ...], Row | None] = {}
    for change in changes:
        identity = change.identity
        first.setdefault(identity, change)
        last[identity] = change.after
    return [
        Diff(table=change.table, key=change.key, before=change.before, after=last[identity])
        for identity, change in first.items()
        if _differ(change.before, last[identity])
    ]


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


class Journal:
    """Reads one database's journal, each entry once."""

    def __init__(self, connection: sqlite3.Connection, tables: Mapping[str, Table]) -> None:
        self._connection = connection
        self._tables = tables
        self._numbered = list(tables.values())
        self._read = 0
        self._changes_seen = -1

    def take(self, effect: str | None = None) -> list[Change]:
        if self._connection.total_changes == self._changes_seen:
            return []
        self._changes_seen = self._connection.total_changes
        entries = self._connection.execute("SELECT * FROM _journal WHERE rowid > ?", (self._read,)).fetchall()
        self._read += len(entries)
        return list(self._changes(iter(entries), effect))

    def _changes(self, entries: Iterator[Sequence[Any]], effect: str | None) -> Iterator[Change]:
        for number, side, *stored in entries:
            table = self._numbered[number]
            old = None if side == _INSERTED else stored
            new = stored if side == _INSERTED else list(next(entries)[2:]) if side == _BEFORE else None
            before, after = (table.row(image) if image else None for image in (old, new))
            if not _differ(before, after):
                continue
            parents: dict[tuple[object, ...], tuple[str, Key]] = {}
            for image in filter(None, (old, new)):
                self._climb(table, image, parents)
            pairs = [(before, after)]
            if before and after and table.key_of(before) != table.key_of(after):
                pairs = [(before, None), (None, after)]
            for was, now in pairs:
                key, under = table.key_of(was or now or {}), list(parents.values())
                yield Change(table=table.name, key=key, before=was, after=now, under=under, effect=effect)

    def _climb(
        self, table: Table, stored: Sequence[Any], found: dict[tuple[object, ...], tuple[str, Key]]
    ) -> None:
        values = dict(zip(table.columns, stored, strict=False))
        for link in table.links:
            wanted = [values[name] for name in link.columns]
            identity = (link.parent, link.parent_columns, *wanted)
            # A row does not belong to another of its own kind, such as the customer who referred it.
            if None in wanted or identity in found or link.parent == table.name:
                continue
            parent = self._tables[link.parent]
            for row in parent.find(self._connection, dict(zip(link.parent_columns, wanted, strict=True))):
                cells = dict(zip(parent.columns, row, strict=True))
                found[identity] = (parent.name, {n: parent.columns[n].cell(cells[n]) for n in parent.key})
                self._climb(parent, row, found)
