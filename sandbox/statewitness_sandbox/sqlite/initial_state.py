"""A mock world's starting rows: adding to them, reading them, and making worlds from them."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

from statewitness_sandbox.contracts.change import Breach, Change, Row, differ
from statewitness_sandbox.contracts.makers import Values
from statewitness_sandbox.contracts.schema import Table, quote
from statewitness_sandbox.contracts.world import InitialState
from statewitness_sandbox.hashing import digest
from statewitness_sandbox.sqlite.application import Application
from statewitness_sandbox.sqlite.databases import Database, connect, defer_foreign_keys, find_rows
from statewitness_sandbox.sqlite.journal import Journal
from statewitness_sandbox.sqlite.owners import owners_of_rows, owners_with_new_rows
from statewitness_sandbox.sqlite.seeding import Seeder, Statement, commit_starting_rows
from statewitness_sandbox.sqlite.world import SqliteWorld


@dataclass(frozen=True, eq=False, kw_only=True)
class SqliteState(InitialState):
    application: Application
    background: bytes
    given: tuple[Statement, ...] = ()
    """The scenario's own rows. Kept as statements, so that a suite holds one copy of the background."""

    def database(self) -> bytes:
        """The seeded SQLite file, with an empty journal."""
        if not self.given:
            return self.background
        with closing(connect(self.background, self.now)) as connection:
            defer_foreign_keys(connection)
            for sql, parameters in self.given:
                connection.execute(sql, parameters)
            connection.execute("DELETE FROM _journal")
            connection.commit()
            return connection.serialize()

    @property
    def can_rewind(self) -> bool:
        return self.application.databases.is_reusable

    def world_factory(self) -> Callable[[], SqliteWorld]:
        return partial(SqliteWorld, self.application, self.database(), self.seed)

    @contextmanager
    def reader(self) -> Iterator["SqliteReader"]:
        with closing(connect(self.database(), self.now)) as connection:
            # What cascades and triggers did is among a trial's changes already, and must not happen twice.
            connection.execute("PRAGMA foreign_keys = OFF")
            for (name,) in connection.execute(
                "SELECT name FROM sqlite_master WHERE type = 'trigger'"
            ).fetchall():
                connection.execute(f"DROP TRIGGER {quote(name)}")
            yield SqliteReader(self.application, connection)

    @contextmanager
    def builder(self, key: str) -> Iterator["SqliteBuilder"]:
        with closing(connect(self.database(), self.now)) as connection:
            defer_foreign_keys(connection)
            yield SqliteBuilder(self, connection, key)


class SqliteBuilder:
    def __init__(self, background: SqliteState, connection: Database, key: str) -> None:
        self.seeder = Seeder(connection, background.domain.tables, f"{background.seed}/{key}", background.now)
        self._background = background
        self._connection = connection
        self._owners_changed = False

    def insert(self, table: str, values: Values) -> Values:
        return self.seeder.insert(table, **values)

    def update(self, table: str, key: Values, values: Values) -> Values:
        domain = self._background.domain
        linked = (name for link in domain.tables[table].links for name in link.columns)
        self._owners_changed |= not values.keys().isdisjoint([*linked, *domain.identifiers.columns[table]])
        self.seeder.update(table, key, **values)
        return self.find(table, domain.tables[table].key_of(key | values))[0]

    def find(self, table: str, values: Values) -> list[Values]:
        return self.seeder.find(table, **values)

    def build(self) -> SqliteState:
        background = self._background
        commit_starting_rows(self._connection)
        added = Journal(self._connection, background.domain.tables).take()
        background.application.check_starting_rows(self._connection, background.now, added)
        return replace(
            background,
            given=(*background.given, *self.seeder.statements),
            fingerprint=digest(background.fingerprint, self.seeder.statements),
            owners=owners_of_rows(background.domain, self._connection)
            if self._owners_changed
            else owners_with_new_rows(background.domain, background.owners, added),
        )


class SqliteReader:
    def __init__(self, application: Application, connection: Database) -> None:
        self._application = application
        self._connection = connection

    def find(self, table: str, where: Row) -> list[Row]:
        found = self._application.tables[table]
        try:
            stored = _stored(found, where)
        except ValueError:  # no row holds a value of another type
            return []
        return [found.row(row) for row in find_rows(self._connection, found, stored)]

    def newest(self, table: str, count: int) -> list[Row]:
        found = self._application.tables[table]
        has_rowid = found.source.dialect_options["sqlite"]["with_rowid"]
        order = "rowid DESC" if has_rowid else ", ".join(map(quote, found.key))
        query = f"SELECT * FROM {quote(table)} ORDER BY {order} LIMIT ?"
        return [found.row(row) for row in self._connection.execute(query, (count,))]

    def breaches_after(self, changes: Sequence[Change], now: datetime) -> list[Breach] | None:
        if not self._application.invariants:
            return []
        with self._connection.temporary():
            try:
                if not all(map(self._apply, changes)):
                    return None
            except (sqlite3.Error, LookupError, ValueError):
                return None
            return self._application.breaches(self._connection, now, changes)

    def _apply(self, change: Change) -> bool:
        """Make one recorded change again. True if the row then reads as it did in the trial."""
        table = self._application.tables[change.table]
        name, key = quote(table.name), _stored(table, change.key)
        where = " AND ".join(f"{quote(column)} IS ?" for column in key)
        if change.after is None:
            return (
                self._connection.execute(f"DELETE FROM {name} WHERE {where}", [*key.values()]).rowcount == 1
            )
        written = [column for column in change.fields if table.columns[column].source.computed is None]
        values = _stored(
            table, {column: change.after[column] for column in written if column not in change.stored}
        )
        values |= {column: change.stored[column] for column in written if column in change.stored}
        columns, slots = ", ".join(map(quote, values)), ", ".join("?" * len(values))
        if change.before is None:
            self._connection.execute(f"INSERT INTO {name} ({columns}) VALUES ({slots})", [*values.values()])
        else:
            update = f"UPDATE {name} SET ({columns}) = ({slots}) WHERE {where}"
            self._connection.execute(update, [*values.values(), *key.values()])
        return not differ(self.find(change.table, change.key), [change.after])


def _stored(table: Table, cells: Row) -> dict[str, object]:
    return {name: table.columns[name].stored_from_cell(cell) for name, cell in cells.items()}
