"""A clone of either kind of database: reading its journal, and undoing what that records."""

import threading
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from statewitness_sandbox.backend.databases.connection import Connection, Images
from statewitness_sandbox.backend.databases.difference import Counts, counted, split, steps
from statewitness_sandbox.backend.databases.layout import Image
from statewitness_sandbox.backend.databases.schema import Schema
from statewitness_sandbox.contracts.change import Change, Key, Row, fold
from statewitness_sandbox.contracts.schema import Table
from statewitness_sandbox.errors import SandboxError
from statewitness_sandbox.sqlite.journal_entries import DELETED, INSERTED, Entry, EntryReader


class JournaledClone:
    def __init__(self, connection: Connection, schema: Schema) -> None:
        self.connection = connection
        self._schema = schema
        self._lock = threading.RLock()
        self._entries: list[Entry] = []
        """All that were read since the last reset."""
        self._taken = 0
        self._given: Counts = {}

    @property
    def url(self) -> str:
        return self.connection.url

    def is_read_by(self, send_reads: Callable[[], None]) -> bool:
        with self._lock, self.connection.reporting("watching for the application's reads"):
            return self.connection.is_read_by(send_reads)

    def wait_until_idle(self, seconds: float) -> bool:
        with self._lock, self.connection.reporting("waiting for transactions to end"):
            return self.connection.wait_until_idle(seconds)

    def take(self) -> list[Change]:
        with self._lock, self.connection.reporting("reading the journal"):
            self._entries += self.connection.new_entries()
            batch = self._entries[self._taken :]
            changes = changes_in(batch, self._schema, self._parents) if batch else []
            self._require_unique_keys(changes)
            self._taken += len(batch)
            return changes

    def lineage(self, table: str, cells: Row) -> list[tuple[str, Key]]:
        with self._lock, self.connection.reporting("looking up a row"):
            images, number = self._schema.find(self.connection, table, cells), self._schema.numbers[table]
            rows = changes_in([(number, INSERTED, *each) for each in images], self._schema, self._parents)
            return [each for row in rows for each in [(row.table, row.key), *row.under]]

    def reset(self, given: Sequence[Change] = ()) -> None:
        goal, rest = split(given)
        connection = self.connection
        with self._lock, connection.reporting("being reset"):
            with connection.transaction(keep=True):
                rows = counted(self._given, [*self._entries, *connection.new_entries()])
                if rows != goal.rows:
                    connection.replace(*steps(rows, goal.rows))
                    # The journal records the reset too, which proves it.
                    if (rows := counted(rows, connection.new_entries())) != goal.rows:
                        names = list(self._schema.tables)
                        wrong = sorted({names[number] for side in steps(rows, goal.rows) for number in side})
                        raise SandboxError(f"The rows of {', '.join(wrong)} could not be put back.")
                connection.restore_unjournaled(goal.unjournaled)
                if rest:
                    removed, added = self._images(rest)
                    connection.replace(removed, added)
                    connection.advance_sequences(added)
                    rows = counted(rows, connection.new_entries())
            self._given, self._entries, self._taken = rows, [], 0
            connection.end_stale_reads()

    def _require_unique_keys(self, changes: Sequence[Change]) -> None:
        """Two rows with one key would be graded as one, which could hide a doubled payment."""
        for change in changes:
            is_suspect = change.before is None and change.table in self._schema.unenforced_keys
            if is_suspect and len(self._schema.find(self.connection, change.table, change.key)) > 1:
                raise SandboxError(
                    f"There are now several rows {change.label}. In backend.yaml, give {change.table} a "
                    "`key` that tells every row apart."
                )

    def _parents(self, table: Table, stored: Mapping[str, Any]) -> list[Image]:
        relation = self._schema.relations[table.name]
        if rows := self.connection.select(relation, stored):
            return rows
        # It may have been deleted before this batch, or just now.
        self._entries += self.connection.new_entries()
        kind = (self._schema.numbers[table.name], DELETED)
        wanted = [(relation.columns.index(name) + 2, value) for name, value in stored.items()]
        return [
            tuple(entry[2:])
            for entry in self._entries
            if (entry[0], entry[1]) == kind and all(entry[place] == value for place, value in wanted)
        ][-1:]

    def _images(self, changes: Sequence[Change]) -> tuple[Images, Images]:
        """The rows to remove and to add, for changes that only have their cells to go by."""
        removed, added = defaultdict(list), defaultdict(list)
        last = {change.identity: change for change in changes}
        for diff in fold(changes):
            table, number = self._schema.tables[diff.table], self._schema.numbers[diff.table]
            names, stored = self._schema.relations[diff.table].columns, {}
            if diff.before is not None:
                if not (found := self._schema.find(self.connection, diff.table, diff.key)):
                    raise SandboxError(f"The starting row {diff.label} is not in the database.")
                removed[number].append(found[0])
                stored = dict(zip(names, found[0], strict=True))
            if diff.after is not None:
                stored |= {
                    name: table.columns[name].stored_from_cell(diff.after[name]) for name in diff.fields
                }
                added[number].append(tuple(map((stored | last[diff.identity].stored).get, names)))
        return removed, added


def changes_in(
    entries: Sequence[Entry], schema: Schema, find: Callable[[Table, Mapping[str, Any]], list[Image]]
) -> list[Change]:
    """It looks each parent up once."""
    found: dict[tuple[object, ...], list[Image]] = {}

    def find_once(table: Table, stored: Mapping[str, Any]) -> list[Image]:
        if (name := (table.name, *stored.items())) not in found:
            found[name] = find(table, stored)
        return found[name]

    return list(EntryReader(schema.tables, find_once).changes(entries))
