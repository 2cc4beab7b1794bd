"""The starting state that all trials of a scenario share."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import sqlalchemy as sa

from statewitness_sandbox.contracts.column_types import Definitions
from statewitness_sandbox.contracts.schema import quote
from statewitness_sandbox.errors import BadInput
from statewitness_sandbox.sqlite import journal
from statewitness_sandbox.sqlite.databases import connect
from statewitness_sandbox.sqlite.domain import Domain
from statewitness_sandbox.sqlite.seeding import Seeder, Statement


@dataclass(frozen=True, eq=False)
class InitialState:
    domain: Domain
    source: str
    """Where the domain is defined, as `FILE_OR_MODULE:NAME`."""
    seed: int
    now: datetime
    background: bytes
    given: tuple[Statement, ...] = ()
    """The scenario's own rows. Kept as statements, so that a suite holds one copy of the background."""

    def database(self) -> bytes:
        """The seeded SQLite file, with an empty journal."""
        if not self.given:
            return self.background
        with closing(connect()) as connection:
            connection.deserialize(self.background)
            defer_foreign_keys(connection)
            for sql, parameters in self.given:
                connection.execute(sql, parameters)
            connection.execute("DELETE FROM _journal")
            connection.commit()
            return connection.serialize()


def defer_foreign_keys(connection: sqlite3.Connection) -> None:
    """Let starting rows be written in any order, until the next commit."""
    connection.execute("BEGIN")
    connection.execute("PRAGMA defer_foreign_keys = ON")


def commit_seed(connection: sqlite3.Connection) -> None:
    try:
        connection.commit()
    except sqlite3.IntegrityError:
        table, _, parent, _ = connection.execute("PRAGMA foreign_key_check").fetchone()
        raise BadInput(f"a row of {table} refers to a row of {parent} that does not exist.") from None


def _create_tables(domain: Domain, connection: sa.Connection) -> None:
    tables = domain.tables  # first, since it names any column that SQLite cannot hold
    connection.dialect.ddl_compiler = Definitions
    try:
        domain.metadata.create_all(connection, checkfirst=False)
    except (sa.exc.CompileError, sa.exc.OperationalError) as error:
        cause = str(error).partition("\n(Background")[0]
        raise BadInput(f"SQLite cannot create the tables of {domain.name}: {cause}") from None
    for name in (str(table.name) for table in domain.metadata.tables.values() if not table.primary_key):
        # The journal would take two equal rows for one.
        key = ", ".join(map(quote, tables[name].key))
        connection.exec_driver_sql(f"CREATE UNIQUE INDEX {quote(f'_key_{name}')} ON {quote(name)} ({key})")
    connection.commit()


def make_background(domain: Domain, seed: int, now: datetime, data: Path | None = None) -> bytes:
    with domain.engine.connect() as connection:
        _create_tables(domain, connection)
        raw = connection.connection.driver_connection
        assert isinstance(raw, sqlite3.Connection)
        defer_foreign_keys(raw)
        seeder = Seeder(raw, domain.tables, f"{domain.name}/{seed}", now, data)
        if domain.knowledge:
            for row in domain.knowledge.rows:
                seeder.insert(domain.knowledge.table, **row)
        if domain.background:
            domain.background(seeder)
        journal.install(raw, domain.tables)
        commit_seed(raw)
        return raw.serialize()
