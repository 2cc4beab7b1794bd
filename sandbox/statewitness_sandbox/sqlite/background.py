"""Making starting rows: the domain's background, then a scenario's own rows on top of it."""

import sqlite3
from collections import ChainMap
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import sqlalchemy as sa

from statewitness_sandbox.contracts.change import Breach
from statewitness_sandbox.contracts.domain import DomainContract
from statewitness_sandbox.contracts.makers import Values
from statewitness_sandbox.contracts.schema import quote
from statewitness_sandbox.errors import BadInput
from statewitness_sandbox.hashing import digest
from statewitness_sandbox.sqlite import journal
from statewitness_sandbox.sqlite.application import Application
from statewitness_sandbox.sqlite.column_definitions import PortableDDLCompiler
from statewitness_sandbox.sqlite.databases import connect, defer_foreign_keys, find_rows, raw
from statewitness_sandbox.sqlite.initial_state import SqliteState
from statewitness_sandbox.sqlite.owners import owners_of_new_rows, owners_of_rows
from statewitness_sandbox.sqlite.seeding import Seeder


class SqliteBackground:
    """Raises `BadInput` if the database breaks an invariant."""

    def __init__(
        self,
        domain: DomainContract,
        application: Application,
        database: bytes,
        source: str,
        seed: int,
        now: datetime,
    ) -> None:
        with closing(connect(database)) as connection:
            _raise_if_broken(application.breaches(connection, now))
            self.state = SqliteState(
                domain=domain,
                application=application,
                background=database,
                source=source,
                seed=seed,
                now=now,
                fingerprint=digest([find_rows(connection, table, {}) for table in domain.tables.values()]),
                owners=owners_of_rows(domain, connection),
            )

    @contextmanager
    def builder(self, key: str) -> Iterator["SqliteBuilder"]:
        with closing(connect(self.state.background)) as connection:
            defer_foreign_keys(connection)
            yield SqliteBuilder(self.state, connection, key)


class SqliteBuilder:
    def __init__(self, background: SqliteState, connection: sqlite3.Connection, key: str) -> None:
        self.seeder = Seeder(connection, background.domain.tables, f"{background.seed}/{key}", background.now)
        self._background = background
        self._connection = connection

    def insert(self, table: str, values: Values) -> Values:
        return self.seeder.insert(table, **values)

    def find(self, table: str, values: Values) -> list[Values]:
        return self.seeder.find(table, **values)

    def build(self) -> SqliteState:
        background = self._background
        _commit(self._connection)
        added = journal.Journal(self._connection, background.domain.tables).take()
        _raise_if_broken(background.application.breaches(self._connection, background.now, added))
        owners = owners_of_new_rows(background.domain, added)
        return replace(
            background,
            given=tuple(self.seeder.statements),
            fingerprint=digest(background.fingerprint, self.seeder.statements),
            owners=ChainMap(owners, background.owners) if owners else background.owners,  # type: ignore[arg-type]
        )


def seeded_database(
    application: Application, fill: Callable[[Seeder], None], seed: str, now: datetime, data: Path | None
) -> bytes:
    """A SQLite file with the tables, the rows that `fill` adds, and an empty journal."""
    with application.databases.engine.connect() as connection:
        _create_tables(application, connection)
        database = raw(connection)
        defer_foreign_keys(database)
        fill(Seeder(database, application.tables, seed, now, data))
        journal.install(database, application.tables)
        _commit(database)
        return database.serialize()


def _create_tables(application: Application, connection: sa.Connection) -> None:
    connection.dialect.ddl_compiler = PortableDDLCompiler
    try:
        application.metadata.create_all(connection, checkfirst=False)
    except (sa.exc.CompileError, sa.exc.OperationalError) as error:
        cause = str(error).partition("\n(Background")[0]
        raise BadInput(f"SQLite cannot create the tables of {application.name}: {cause}") from None
    for name in (str(table.name) for table in application.metadata.tables.values() if not table.primary_key):
        # The journal would take two equal rows for one.
        key = ", ".join(map(quote, application.tables[name].key))
        connection.exec_driver_sql(f"CREATE UNIQUE INDEX {quote(f'_key_{name}')} ON {quote(name)} ({key})")
    connection.commit()


def _commit(connection: sqlite3.Connection) -> None:
    try:
        connection.commit()
    except sqlite3.IntegrityError:
        table, _, parent, _ = connection.execute("PRAGMA foreign_key_check").fetchone()
        raise BadInput(f"a row of {table} refers to a row of {parent} that does not exist.") from None


def _raise_if_broken(breaches: list[Breach]) -> None:
    if breaches:
        raise BadInput(f"in the starting rows, {breaches[0]}.")
