"""Running Core statements that were built once, straight on a SQLite connection.

SQLAlchemy still writes the SQL and converts the values. Skipping the rest of its work on each execution
takes two fifths off a τ retail trial.
"""

import functools
import sqlite3
from typing import Any

from sqlalchemy import ClauseElement, DateTime, Insert, SelectBase, Update
from sqlalchemy.engine import Dialect
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.types import NullType


def leaves_defaults_to_python(statement: ClauseElement) -> bool:
    """Whether SQLAlchemy must execute it, to work out a column's `default` or `onupdate`."""
    if isinstance(statement, Insert):
        return any(column.default is not None for column in statement.table.columns)
    return isinstance(statement, Update) and any(
        column.onupdate is not None for column in statement.table.columns
    )


def run(
    connection: sqlite3.Connection, dialect: Dialect, statement: ClauseElement, values: dict[str, object]
) -> list[list[Any]]:
    return _compiled(dialect, statement, tuple(values)).run(connection, values)


class _Compiled:
    def __init__(self, dialect: Dialect, statement: ClauseElement, names: tuple[str, ...]) -> None:
        compiled = statement.compile(dialect=dialect, column_keys=list(names))
        assert isinstance(compiled, SQLCompiler)
        # Lists that are part of the statement, as in `in_(["a", "b"])`, are written out now.
        expanded = compiled.construct_expanded_state(dict.fromkeys(names))
        self._sql = expanded.statement
        self._constants = dict(expanded.parameters)
        self._parameters = [(name, _binder(compiled, name)) for name in expanded.positiontup or ()]
        columns = statement.selected_columns if isinstance(statement, SelectBase) else ()
        self._conversions = [
            (index, convert)
            for index, column in enumerate(columns)
            if (convert := column.type.dialect_impl(dialect).result_processor(dialect, None))
        ]

    def run(self, connection: sqlite3.Connection, values: dict[str, object]) -> list[list[Any]]:
        values = self._constants | values
        bound = [convert(values[name]) if convert else values[name] for name, convert in self._parameters]
        rows = [list(row) for row in connection.execute(self._sql, bound)]
        for index, convert in self._conversions:
            for row in rows:
                row[index] = convert(row[index])
        return rows


def _binder(compiled: SQLCompiler, name: str) -> Any:
    bind = compiled.binds[name if name in compiled.binds else name.rpartition("_")[0]]
    # In SQL text an invariant's `now` has no type, and must still be written as times are stored.
    kind = DateTime() if name == "now" and isinstance(bind.type, NullType) else bind.type
    return kind.dialect_impl(compiled.dialect).bind_processor(compiled.dialect)


_compiled = functools.lru_cache(maxsize=4096)(_Compiled)
