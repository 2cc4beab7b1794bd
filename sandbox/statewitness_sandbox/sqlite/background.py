"""The database that a domain's scenarios share: its tables and its background rows."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path

import sqlalchemy as sa

from statewitness_sandbox.contracts.schema import quote
from statewitness_sandbox.errors import BadInput
from statewitness_sandbox.sqlite import journal
from statewitness_sandbox.sqlite.application import Application
from statewitness_sandbox.sqlite.databases import defer_foreign_keys, raw
from statewitness_sandbox.sqlite.seeding import Seeder, commit_starting_rows
from statewitness_sandbox.sqlite.triggers import adapt_triggers


def seeded_database(
    application: Application, fill: Callable[[Seeder], None], seed: str, now: datetime, data: Path | None
) -> bytes:
    """A SQLite file with the tables, the rows that `fill` adds, and an empty journal."""
    with application.databases.engine.connect() as connection:
        _create_tables(application, connection)
        database = raw(connection)
        database.clock.now = now
        adapt_triggers(database, application.tables)
        defer_foreign_keys(database)
        fill(Seeder(database, application.tables, seed, now, data))
        journal.install(database, application.tables)
        commit_starting_rows(database)
        return database.serialize()


def _create_tables(application: Application, connection: sa.Connection) -> None:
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
