"""Creating tables in SQLite that were defined for another database."""

import re
from datetime import timedelta
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.sqlite.base import SQLiteDDLCompiler

from statewitness_sandbox.contracts.column_types import underlying
from statewitness_sandbox.sqlite.clock import EPOCH

NOW = re.compile(
    r"\b(?:now\(\)|current_timestamp|current_date|localtimestamp|get(?:utc)?date\(\)"
    r"|(?:clock|statement|transaction|utc)_timestamp\(\))",
    re.IGNORECASE,
)
INTERVAL = re.compile(
    r"([+-])\s*(?:interval\s*)?'?\s*(\d+)'?\s*(second|minute|hour|day|week)s?\b", re.IGNORECASE
)
NEW_UUID = re.compile(r"\b(?:gen_random_uuid|uuid_generate_v4|uuidv[47]|uuid|newid)\(\)", re.IGNORECASE)

_STRING = r"'(?:[^']|'')*'"
_CAST = re.compile(
    rf"""({_STRING})|::(?:"[^"]+"|[\w.]+)(?: varying| precision)?"""
    r"""(?:\([\d, ]+\))?(?: with(?:out)? time zone)?""",
    re.IGNORECASE,
)
_NEXT_VALUE = re.compile(rf"\bnextval\(\s*\(*({_STRING})\)*?\s*\)", re.IGNORECASE)
_BOOLEANS = dict.fromkeys(("true", "t", "yes", "y", "on", "1", "b'1"), "1")
_BOOLEANS |= dict.fromkeys(("false", "f", "no", "n", "off", "0", "b'0"), "0")


class PortableDDLCompiler(SQLiteDDLCompiler):
    """CREATE TABLE and INDEX, with common PostgreSQL and MySQL types and defaults translated for SQLite."""

    def get_column_specification(self, column: sa.Column[Any], **options: Any) -> str:
        text: str = super().get_column_specification(column, **options)  # type: ignore[no-untyped-call]
        name = self.preparer.format_column(column)
        kind = self.dialect.type_compiler_instance.process(column.type, type_expression=column)
        if self._is_serial_key(column) and kind in ("BIGINT", "SMALLINT"):
            return text.replace(f"{name} {kind}", f"{name} INTEGER", 1)  # only INTEGER autoincrements
        if kind == "UUID":  # under that name, one that is all digits would become a number
            return text.replace(f"{name} {kind}", f"{name} CHAR(32)", 1)
        return text

    def get_column_default_string(self, column: sa.Column[Any]) -> str | None:
        if self._is_serial_key(column):
            return None
        if sequence := _sequence_of(column):
            return self._next_value(column, sequence)
        if (text := super().get_column_default_string(column)) is None:
            return None
        text, kind = _without_casts(text), underlying(column.type)
        word = text.strip("(' )").lower()
        if isinstance(kind, sa.Boolean) and word in _BOOLEANS:
            return text if word in ("0", "1") else _BOOLEANS[word]
        is_time = isinstance(kind, sa.Date | sa.DateTime)
        if is_time and word in ("now", "current_timestamp"):
            text = "now()"
        if re.fullmatch(_STRING, text):
            return text
        if NEW_UUID.search(text):
            return "lower(hex(randomblob(16)))"
        if NOW.search(text):
            now = "CURRENT_DATE" if isinstance(kind, sa.Date) else "CURRENT_TIMESTAMP"
            if intervals := INTERVAL.findall(text):
                for sign, count, unit in intervals:
                    length = EPOCH + timedelta(**{f"{unit.lower()}s": int(count)})
                    now = f"add_time({now}, {sign}1, '{length}')"
                return now
            if not re.search(r"(?i)'|interval", re.sub(r"(?i)'utc'", "", text)):
                return now
        sequences = column.table.metadata._sequences
        text, calls = _NEXT_VALUE.subn(
            lambda call: self._next_value(column, sequences.get(call[1][1:-1])), text
        )
        return f"({text})" if calls else text

    def visit_create_index(self, create: Any, *args: Any, **options: Any) -> str:
        text: str = super().visit_create_index(create, *args, **options)  # type: ignore[no-untyped-call]
        stated = {name: value for name, value in create.element.dialect_kwargs.items() if value is not None}
        where = stated.get("postgresql_where", stated.get("mssql_where"))
        if where is not None and "sqlite_where" not in stated:
            if not isinstance(where, str):
                where = self.sql_compiler.process(sa.and_(where), include_table=False, literal_binds=True)
            text += f" WHERE {where}"
        return _without_casts(text)

    def _is_serial_key(self, column: sa.Column[Any]) -> bool:
        if column is column.table.autoincrement_column:
            return True
        is_key = column.primary_key and len(column.table.primary_key) == 1
        if not is_key or not isinstance(underlying(column.type), sa.Integer):
            return False
        return bool(
            _sequence_of(column) or "nextval(" in (super().get_column_default_string(column) or "").lower()
        )

    def _next_value(self, column: sa.Column[Any], sequence: sa.Sequence | None) -> str:
        """A call of `next_in_sequence`. A number within a text goes by the count of rows."""
        counted = column.name if isinstance(underlying(column.type), sa.Integer) else None
        start, step = (sequence.start or 1, sequence.increment or 1) if sequence else (1, 1)
        values = (str(column.table.name), str(counted or ""), start, step)
        return self.sql_compiler.process(sa.func.next_in_sequence(*values), literal_binds=True)


def _sequence_of(column: sa.Column[Any]) -> sa.Sequence | None:
    stated = getattr(getattr(column.server_default, "arg", None), "sequence", column.default)
    return stated if isinstance(stated, sa.Sequence) else None


def _without_casts(sql: str) -> str:
    return _CAST.sub(lambda found: found[1] or "", sql)
