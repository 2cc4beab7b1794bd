"""The table of each stub, and the row that a request becomes."""

from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter
from sqlalchemy.dialects import sqlite

from statewitness_sandbox.backend.api.encoding import text_of
from statewitness_sandbox.backend.api.secrets import is_secret_name
from statewitness_sandbox.backend.config import StubColumnKeys, StubKeys
from statewitness_sandbox.backend.databases.tables import mark_of
from statewitness_sandbox.contracts import marks
from statewitness_sandbox.contracts.money_columns import money_columns
from statewitness_sandbox.contracts.schema import Column, Table, to_cell
from statewitness_sandbox.contracts.tools import MAX_INTEGER
from statewitness_sandbox.errors import BadInput, unknown

UNMATCHED = "unmatched_requests"
"""The table of the requests that no stub takes."""
KEY = "sequence"
_MAIL_COLUMNS = {
    "to": StubColumnKeys(),
    "sender": StubColumnKeys(),
    "subject": StubColumnKeys(mark="loose"),
}
_HTTP_COLUMNS: dict[str, Mapping[str, object]] = {"method": {}, "path": {}, "fields": marks.BOOKKEEPING}
_TYPES: dict[str, sa.types.TypeEngine[Any]] = {
    "string": sa.Text(),
    "integer": sa.BigInteger(),
    "number": sa.Numeric(),
    "boolean": sa.Boolean(),
}
_PARSERS: dict[type, TypeAdapter[Any]] = {kind: TypeAdapter(kind) for kind in (int, Decimal, bool)}


def columns_of(keys: StubKeys) -> dict[str, StubColumnKeys]:
    """Those that take a field of the request."""
    return (_MAIL_COLUMNS if keys.smtp else {}) | keys.columns


def stub_tables(stubs: Mapping[str, StubKeys], database: Mapping[str, Table]) -> dict[str, Table]:
    metadata = next(iter(database.values())).source.metadata
    sources = {name: _columns(name, keys, database) for name, keys in stubs.items()}
    if any(not keys.smtp for keys in stubs.values()):
        sources[UNMATCHED] = [sa.Column(name, sa.Text()) for name in ("service", *_HTTP_COLUMNS)]
    if taken := {*database, UNMATCHED} & stubs.keys() or database.keys() & sources.keys():
        raise BadInput(f"stubs: there is already a table {min(taken)}. Give the stub another name.")
    tables = {}
    for name, columns in sources.items():
        key = sa.Column(KEY, sa.Integer(), primary_key=True, info=dict(marks.BOOKKEEPING))
        tables[name] = Table(sa.Table(name, metadata, key, *columns, info=marks.OUTSIDE), sqlite.dialect())
    list(money_columns(*tables.values()))  # raises for a mark that names an unknown column
    return tables


def cell_of(column: Column, value: object) -> Any:
    """Null if the request lacks the field, or holds something else in it."""
    if value is None or column.python_type is str:
        return None if value is None else text_of(value)
    with suppress(ValueError):
        parsed = _PARSERS[column.python_type].validate_python(value)
        return to_cell(parsed) if not column.is_number or abs(parsed) <= MAX_INTEGER else None
    return None


def _columns(stub: str, keys: StubKeys, database: Mapping[str, Table]) -> list[sa.Column[Any]]:
    given = () if keys.smtp else _HTTP_COLUMNS
    columns: list[sa.Column[Any]] = [
        sa.Column(name, sa.Text(), info=dict(_HTTP_COLUMNS[name])) for name in given
    ]
    for name, column in columns_of(keys).items():
        place = f"stubs.{stub}.columns.{name}"
        if name in (KEY, *given):
            raise BadInput(f"{place}: every stub has this column. Use another name, with `from: {name}`.")
        if is_secret_name((column.field or name).rpartition(".")[2]):
            raise BadInput(f"{place}: this field looks like a credential, which is never recorded.")
        parent = _linked(column.row, database, f"{place}.row") if column.row else None
        link = [sa.ForeignKey(parent.source)] if parent else []
        kind = _TYPES[column.type or _default_type(name, column, parent, place)]
        columns.append(sa.Column(name, kind, *link, info=mark_of(column) if column.mark else {}))
    return columns


def _default_type(name: str, keys: StubColumnKeys, parent: Column | None, place: str) -> str:
    if keys.mark != "money":
        return "integer" if parent and parent.python_type is int else "string"
    if keys.minor_units is None and not name.endswith("_cents"):
        raise BadInput(f"{place}: add `minor_units: true` if 1500 means 15.00, or else `minor_units: false`.")
    return "number" if keys.minor_units is False else "integer"


def _linked(target: str, database: Mapping[str, Table], place: str) -> Column:
    table, dot, column = target.rpartition(".")
    if not dot:
        raise BadInput(f"{place}: write {target!r} as table.column.")
    if table not in database:
        raise BadInput(f"{place}: {unknown('table', table, database)}")
    if column not in database[table].columns:
        raise BadInput(f"{place}: {unknown('column', column, database[table].columns)}")
    return database[table].columns[column]
