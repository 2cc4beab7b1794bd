"""Models that were written for another database, as SQLite holds them."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from typing import Any
from uuid import UUID

import sqlalchemy as sa
from sqlalchemy.dialects.sqlite.base import SQLiteDDLCompiler
from sqlalchemy.engine import Dialect

NOW = re.compile(r"\b(?:now\(\)|current_timestamp|current_date|localtimestamp|getdate\(\))", re.IGNORECASE)
NEW_UUID = re.compile(r"\b(?:gen_random_uuid|uuid_generate_v4|uuidv[47]|uuid|newid)\(\)", re.IGNORECASE)

_READABLE = (str, int, float, Decimal, date, time, timedelta, UUID, Enum, bytes, dict, list)
_SAMPLES: dict[type, tuple[object, ...]] = {
    str: ("a" * 32, "{}", "1", "2026-01-01T09:00:00"),
    int: (1,),
    float: (1.0,),
    Decimal: (Decimal(1),),
    datetime: (datetime(2026, 1, 1),),
    date: (date(2026, 1, 1),),
    bytes: (b"a" * 16,),
}


def underlying(kind: sa.types.TypeEngine[Any]) -> sa.types.TypeEngine[Any]:
    return underlying(kind.impl_instance) if isinstance(kind, sa.TypeDecorator) else kind


def python_type(kind: sa.types.TypeEngine[Any], dialect: Dialect) -> type | None:
    """The type of a column's values; None if they are objects that a file cannot spell.

    A TypeDecorator seldom declares it, so it is given a value to convert.
    """
    if not isinstance(kind, sa.TypeDecorator) or kind.python_type is not object:
        return kind.python_type if issubclass(kind.python_type, _READABLE) else None
    inner = underlying(kind)
    if type(kind).process_result_value is sa.TypeDecorator.process_result_value:
        return inner.python_type
    ways: tuple[Callable[[Any], Any], ...] = (
        lambda sample: sample,
        lambda sample: kind.process_bind_param(sample, dialect),
    )
    for stored in ways:
        for sample in _SAMPLES.get(inner.python_type, ()):
            with suppress(Exception):  # the user's code, which may refuse a sample in any way
                if (value := kind.process_result_value(stored(sample), dialect)) is not None:
                    return type(value) if isinstance(value, _READABLE) else None
    return None


class Definitions(SQLiteDDLCompiler):
    """CREATE TABLE, with the commonest habits of PostgreSQL and MySQL put in SQLite's words."""

    def get_column_specification(self, column: sa.Column[Any], **options: Any) -> str:
        text: str = super().get_column_specification(column, **options)  # type: ignore[no-untyped-call]
        name = self.preparer.format_column(column)
        kind = self.dialect.type_compiler_instance.process(column.type, type_expression=column)
        if column is column.table.autoincrement_column and kind in ("BIGINT", "SMALLINT"):
            return text.replace(f"{name} {kind}", f"{name} INTEGER", 1)  # no other key counts up by itself
        if kind == "UUID":  # under that name, one that is all digits would become a number
            return text.replace(f"{name} {kind}", f"{name} CHAR(32)", 1)
        return text

    def get_column_default_string(self, column: sa.Column[Any]) -> str | None:
        text = super().get_column_default_string(column)
        if text is None or re.fullmatch(r"'(?:[^']|'')*'", text):
            return text
        kind = underlying(column.type)
        if NEW_UUID.search(text):
            return "lower(hex(randomblob(16)))"
        if NOW.search(text) and "'" not in text:
            return "CURRENT_DATE" if isinstance(kind, sa.Date) else "CURRENT_TIMESTAMP"
        return re.sub(r"::[\w ]+$", "", text)
