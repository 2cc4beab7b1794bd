"""The journal: triggers record every row change, so that a service cannot forget to."""

import sqlite3
from collections.abc import Collection, Mapping
from functools import partial

from statewitness_sandbox.contracts.change import Change
from statewitness_sandbox.contracts.schema import Table, quote
from statewitness_sandbox.sqlite.databases import find_rows
from statewitness_sandbox.sqlite.journal_entries import SIDES, EntryReader


def install(connection: sqlite3.Connection, tables: Mapping[str, Table]) -> None:
    # Untyped columns hold each value exactly; JSON built in SQL would round floats and refuse blobs.
    width = max(len(table.columns) for table in tables.values())
    connection.execute(f"CREATE TABLE _journal (source, side, {slots(width)})")
    for number, table in enumerate(tables.values()):
        for event in SIDES:
            connection.execute(trigger(number, table.name, table.columns, event))


def slots(width: int) -> str:
    return ", ".join(f"v{i}" for i in range(width))


def trigger(number: int, table: str, columns: Collection[str], event: str, first: str = "") -> str:
    """The statement that creates one trigger. It runs the statements of `first` before it records."""
    images = ", ".join(
        f"({number}, {side}, {', '.join(f'{image}.{quote(name)}' for name in columns)})"
        for side, image in SIDES[event]
    )
    return (
        f"CREATE TRIGGER _journal_{number}_{event} AFTER {event} ON {quote(table)} "
        f"BEGIN {first}INSERT INTO _journal (source, side, {slots(len(columns))}) VALUES {images}; END"
    )


class Journal:
    """Reads one database's journal, each entry once."""

    def __init__(self, connection: sqlite3.Connection, tables: Mapping[str, Table]) -> None:
        self._connection = connection
        self._reader = EntryReader(tables, partial(find_rows, connection))
        self._read = 0

    def take(self, effect: str | None = None) -> list[Change]:
        entries = self._connection.execute("SELECT * FROM _journal WHERE rowid > ?", (self._read,)).fetchall()
        self._read += len(entries)
        return list(self._reader.changes(entries, effect)) if entries else []
