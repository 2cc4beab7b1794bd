"""Creating tables in SQLite that were defined for another database."""

import re
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.sqlite.base import SQLiteDDLCompiler

from statewitness_sandbox.contracts.column_types import underlying

NOW = re.compile(r"\b(?:now\(\)|current_timestamp|current_date|localtimestamp|getdate\(\))", re.IGNORECASE)
NEW_UUID = re.compile(r"\b(?:gen_random_uuid|uuid_generate_v4|uuidv[47]|uuid|newid)\(\)", re.IGNORECASE)


class PortableDDLCompiler(SQLiteDDLCompiler):
    """CREATE TABLE, with common PostgreSQL and MySQL types and defaults translated for SQLite."""

    def get_column_specification(self, column: sa.Column[Any], **options: Any) -> str:
        text: str = super().get_column_specification(column, **options)  # type: ignore[no-untyped-call]
        name = self.preparer.format_column(column)
        kind = self.dialect.type_compiler_instance.process(column.type, type_expression=column)
        if column is column.table.autoincrement_column and kind in ("BIGINT", "SMALLINT"):
            return text.replace(f"{name} {kind}", f"{name} INTEGER", 1)  # only INTEGER autoincrements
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
