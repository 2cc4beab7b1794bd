"""SQLAlchemy's SQLite dialect, made to treat times as a production database does."""

from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta, tzinfo
from functools import partial
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.sqlite.base import DATETIME, SQLiteCompiler, SQLiteExecutionContext
from sqlalchemy.dialects.sqlite.pysqlite import SQLiteDialect_pysqlite
from sqlalchemy.sql import operators

from statewitness_sandbox.contracts.column_types import local_time, underlying
from statewitness_sandbox.sqlite.clock import EPOCH, INTERVAL_PARTS
from statewitness_sandbox.sqlite.column_definitions import PortableDDLCompiler


class _Instant(DATETIME):
    """Stored as the domain's local time, so that one instant is one value whatever its offset."""

    def bind_processor(self, dialect: Any) -> Callable[[Any], Any]:
        write = super().bind_processor(dialect)
        assert write
        return lambda value: write(local_time(value, dialect.zone))

    def result_processor(self, dialect: Any, coltype: object) -> Callable[[Any], Any]:
        read = super().result_processor(dialect, coltype)
        assert read
        # Tools compare these with `ctx.now`, so they have a zone only if that has.
        zone = dialect.zone if self.timezone and dialect.aware else None

        def process(stored: Any) -> datetime | None:
            value: datetime | None = local_time(read(stored), dialect.zone)
            return value.replace(tzinfo=zone) if zone and value else value

        return process


class _Compiler(SQLiteCompiler):
    def visit_binary(self, binary: Any, *args: Any, **options: Any) -> Any:
        """SQLite would add and subtract times as the numbers that their text starts with: their years."""
        if sign := {operators.add: 1, operators.sub: -1}.get(binary.operator):
            sides = [binary.left, binary.right]
            kinds = [underlying(side.type) for side in sides]
            if all(isinstance(kind, sa.Date) for kind in kinds):
                left, right = (self.process(side, **options) for side in sides)
                return f"CAST(julianday({left}) - julianday({right}) AS INTEGER)"
            if isinstance(binary.right.type, sa.Interval) or (
                isinstance(kinds[0], sa.Date | sa.DateTime)
                and isinstance(kinds[1], sa.Date | sa.DateTime | sa.Integer)
            ):
                left, right = (self.process(side, **options) for side in sides)
                return f"add_time({left}, {sign}, {right})"
        return super().visit_binary(binary, *args, **options)  # type: ignore[no-untyped-call]

    def visit_cast(self, cast: Any, **options: Any) -> Any:
        """SQLite would cast a time to the number that its text starts with."""
        kind = underlying(cast.type)
        if not isinstance(kind, sa.Date | sa.DateTime):
            return super().visit_cast(cast, **options)  # type: ignore[no-untyped-call]
        value = self.process(cast.clause, **options)
        return f"date({value})" if isinstance(kind, sa.Date) else f"strftime('%Y-%m-%d %H:%M:%f000', {value})"

    def visit_extract(self, extract: Any, **options: Any) -> Any:
        """SQLite would read an interval as the date in 1970 that it is stored as."""
        if not isinstance(extract.expr.type, sa.Interval):
            return super().visit_extract(extract, **options)  # type: ignore[no-untyped-call]
        if (field := extract.field.lower().removesuffix("s")) not in INTERVAL_PARTS:
            raise sa.exc.CompileError(
                f"{extract.field!r} cannot be extracted from an interval. Use {', '.join(INTERVAL_PARTS)}."
            )
        return f"interval_part('{field}', {self.process(extract.expr, **options)})"

    def render_literal_value(self, value: Any, type_: sa.types.TypeEngine[Any]) -> str:
        if isinstance(value, timedelta):
            value, type_ = EPOCH + value, sa.DateTime()
        return super().render_literal_value(value, type_)

    def visit_localtimestamp_func(self, func: Any, **kw: Any) -> str:
        return "CURRENT_TIMESTAMP"


class _ExecutionContext(SQLiteExecutionContext):
    def _process_execute_defaults(self) -> None:
        """SQLAlchemy has no public hook between working out a default and writing it."""
        super()._process_execute_defaults()  # type: ignore[no-untyped-call]
        compiled: Any = self.compiled
        database: Any = self.root_connection.connection.driver_connection
        for column in self.prefetch_cols or ():
            default: Any = column.default if self.isinsert else column.onupdate
            if default is not None and default.is_callable:
                key = compiled._within_exec_param_key_getter(column)
                for row in self.compiled_parameters:
                    if isinstance(row[key], date):
                        # Worked out again, since it may follow from a time that has just been replaced.
                        self.current_parameters, self.current_column = row, column
                        again = partial(default.arg, self)
                        row[key] = database.clock.in_place_of_real(again(), again)


class DomainDialect(SQLiteDialect_pysqlite):
    supports_statement_cache = True
    statement_compiler = _Compiler
    ddl_compiler = PortableDDLCompiler
    execution_ctx_cls = _ExecutionContext
    # SQLite's own DATETIME may have a storage format of the user's.
    colspecs = {**SQLiteDialect_pysqlite.colspecs, DATETIME: DATETIME} | dict.fromkeys(
        (sa.DateTime, sa.TIMESTAMP), _Instant
    )

    def __init__(self, zone: tzinfo | None = None, **options: Any) -> None:
        """`zone` is that of the domain's clock. A clock without one is taken to show UTC."""
        super().__init__(**options)
        self.zone = zone or UTC
        self.aware = zone is not None
