"""Running Core statements that were built once, straight on the trial's SQLite connection.

SQLAlchemy still writes the SQL and converts the values. Its work on every execution is left out, because
it comes to a quarter of the time that a trial spends in its world. A statement is compiled once for good,
so it must be a constant, and cannot use an expanding parameter.
"""

import functools
import sqlite3
from typing import Any

from sqlalchemy import ClauseElement, Select
from sqlalchemy.dialects import sqlite
from sqlalchemy.sql.compiler import SQLCompiler

from statewitness_sandbox import Context

_DIALECT = sqlite.dialect()


def run(ctx: Context, statement: ClauseElement, /, **values: object) -> list[list[Any]]:
    """The statement's rows. `values` fill its parameters, and the columns of an insert or update."""
    # Asking the session for its connection begins the transaction that an effect commits.
    connection = ctx.db.connection().connection.driver_connection
    assert isinstance(connection, sqlite3.Connection)
    return _compiled(statement, tuple(values)).run(connection, values)


class _Compiled:
    def __init__(self, statement: ClauseElement, names: tuple[str, ...]) -> None:
        compiled = statement.compile(dialect=_DIALECT, column_keys=list(names))
        assert isinstance(compiled, SQLCompiler)
        self._sql = str(compiled)
        self._constants = {name: bind.value for name, bind in compiled.binds.items() if not bind.required}
        self._parameters = [
            (name, compiled.binds[name].type.dialect_impl(_DIALECT).bind_processor(_DIALECT))
            for name in compiled.positiontup or ()
        ]
        columns = statement.selected_columns if isinstance(statement, Select) else ()
        self._conversions = [
            (index, convert)
            for index, column in enumerate(columns)
            if (convert := column.type.dialect_impl(_DIALECT).result_processor(_DIALECT, None))
        ]

    def run(self, connection: sqlite3.Connection, values: dict[str, object]) -> list[list[Any]]:
        values = self._constants | values
        bound = [convert(values[name]) if convert else values[name] for name, convert in self._parameters]
        rows = [list(row) for row in connection.execute(self._sql, bound)]
        for index, convert in self._conversions:
            for row in rows:
                row[index] = convert(row[index])
        return rows


_compiled = functools.cache(_Compiled)
