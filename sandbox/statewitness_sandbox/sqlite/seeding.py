"""Filling a database before a trial: the domain's background, then a scenario's own rows."""

import random
import re
import sqlite3
from collections.abc import Mapping
from datetime import date, datetime
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any
from uuid import UUID

import sqlalchemy as sa

from statewitness_sandbox.contracts.makers import Model, Values, table_name
from statewitness_sandbox.contracts.schema import Column, Table, quote
from statewitness_sandbox.errors import BadInput, unknown
from statewitness_sandbox.sqlite.clock import Clock
from statewitness_sandbox.sqlite.column_definitions import INTERVAL, NEW_UUID, NOW
from statewitness_sandbox.sqlite.databases import find_rows
from statewitness_sandbox.sqlite.dialect import DomainDialect

if TYPE_CHECKING:
    from faker import Faker

Statement = tuple[str, tuple[Any, ...]]

_UUID = re.compile(r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}")


class Seeder:
    """Writes starting rows. Draw every choice from `random` or `fake`, so that the seed decides it.

    Rows are dictionaries of Python values. It bypasses the ORM, which seeds ten times slower.
    """

    def __init__(
        self,
        connection: sqlite3.Connection,
        tables: Mapping[str, Table],
        seed: str,
        now: datetime,
        data: Path | None = None,
    ) -> None:
        self.random = random.Random(seed)
        self.now = now
        self.data = data
        """The file that the scenario names under `data`, if any."""
        self.statements: list[Statement] = []
        self._connection = connection
        self._tables = tables

    @cached_property
    def fake(self) -> "Faker":
        from faker import Faker  # slow to import, and absent from containers

        fake = Faker("en_US", use_weighting=False)
        fake.seed_instance(self.random.getrandbits(64))
        return fake

    def table(self, model: Model) -> Table:
        if (name := table_name(model)) not in self._tables:
            raise BadInput(unknown("table", name, self._tables))
        return self._tables[name]

    def new_id(self, model: Model, prefix: str) -> str:
        """An unused key such as `O-482913`: a digit shorter than those that tools make, so none collide."""
        (key,) = self._tables[table_name(model)].key
        while True:
            candidate = f"{prefix}-{self.random.randrange(100_000, 1_000_000)}"
            if not self.find(model, **{key: candidate}):
                return candidate

    def insert(self, model: Model, /, **values: Any) -> Values:
        """Add a row, and return it with its defaults and its key."""
        table = self.table(model)
        left_to_sqlite = False
        for name, column in table.columns.items():
            if name not in values and (column.source.default or column.source.server_default) is not None:
                values |= self._default(column, values)
                left_to_sqlite |= name not in values
        stored = self._stored(table, values)
        columns = f"({', '.join(map(quote, stored))}) VALUES ({', '.join('?' * len(stored))})"
        sql = f"INSERT INTO {quote(table.name)} {columns if stored else 'DEFAULT VALUES'}"
        cursor = self._execute(table, sql, tuple(stored.values()))
        if left_to_sqlite:
            return _values(table, find_rows(self._connection, table, {"rowid": cursor.lastrowid})[0])
        if len(table.key) == 1 and values.get(table.key[0]) is None:
            values[table.key[0]] = cursor.lastrowid
        return dict.fromkeys(table.columns) | values

    def update(self, model: Model, row: Values, /, **values: Any) -> Values:
        """Change a row that `insert` or `find` gave, and return it as it now is."""
        table = self._tables[table_name(model)]
        stored, key = self._stored(table, values), self._stored(table, table.key_of(row))
        assignments = ", ".join(f"{quote(name)} = ?" for name in stored)
        where = " AND ".join(f"{quote(name)} = ?" for name in key)
        sql = f"UPDATE {quote(table.name)} SET {assignments} WHERE {where}"
        self._execute(table, sql, (*stored.values(), *key.values()))
        return row | values

    def find(self, model: Model, /, **values: Any) -> list[Values]:
        table = self._tables[table_name(model)]
        return [
            _values(table, row) for row in find_rows(self._connection, table, self._stored(table, values))
        ]

    def _default(self, column: Column, values: Values) -> Values:
        """The column's default, with times and UUIDs decided by the seed; nothing if SQLite fills it in."""
        default, kind = column.source.default, column.python_type
        if isinstance(default, sa.ColumnDefault) and default.is_scalar:
            return {column.name: default.arg}
        value: Any
        if isinstance(default, sa.ColumnDefault) and default.is_callable:
            context = SimpleNamespace(current_parameters=values, get_current_parameters=values.copy)
            value = Clock(self.now).in_place_of_real(default.arg(context), lambda: default.arg(context))
            if isinstance(value, UUID | str) and _UUID.fullmatch(str(value)):
                made = self._uuid()
                value = made if isinstance(value, UUID) else str(made) if "-" in value else made.hex
            return {column.name: value}
        sql = getattr(default or column.source.server_default, "arg", None)
        if isinstance(sql, sa.ClauseElement):
            is_shifted = isinstance(sql, sa.BinaryExpression) or INTERVAL.search(str(sql))
            if NOW.search(str(sql)) and kind in (datetime, date) and not is_shifted:
                return {column.name: self.now if kind is datetime else self.now.date()}
            if NEW_UUID.search(str(sql)):
                return {column.name: self._uuid() if kind is UUID else str(self._uuid())}
            if default is not None:
                query = sa.select(sa.type_coerce(sql, column.source.type)).compile(
                    dialect=DomainDialect(self.now.tzinfo), compile_kwargs={"literal_binds": True}
                )
                return {column.name: column.value(self._connection.execute(str(query)).fetchone()[0])}
        return {}

    def _uuid(self) -> UUID:
        return UUID(int=self.random.getrandbits(128), version=4)

    def _stored(self, table: Table, values: Values) -> Values:
        try:
            return {name: table.columns[name].stored(value) for name, value in values.items()}
        except KeyError as error:
            raise BadInput(unknown(f"column of {table.name}", error.args[0], table.columns)) from None

    def _execute(self, table: Table, sql: str, parameters: tuple[Any, ...]) -> sqlite3.Cursor:
        self.statements.append((sql, parameters))
        try:
            return self._connection.execute(sql, parameters)
        except (sqlite3.IntegrityError, sqlite3.OperationalError, OverflowError) as error:
            raise BadInput(f"the row does not fit in {table.name}: {error}.") from None


def commit_starting_rows(connection: sqlite3.Connection) -> None:
    try:
        connection.commit()
    except sqlite3.IntegrityError:
        table, _, parent, _ = connection.execute("PRAGMA foreign_key_check").fetchone()
        raise BadInput(f"a row of {table} refers to a row of {parent} that does not exist.") from None


def _values(table: Table, stored: tuple[Any, ...]) -> Values:
    return {
        name: column.value(cell) for (name, column), cell in zip(table.columns.items(), stored, strict=True)
    }
