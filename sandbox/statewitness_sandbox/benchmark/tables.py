"""An adapter's rows, which have no schema, as tables and cells; and the changes between two snapshots."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal

import sqlalchemy as sa
from sqlalchemy.dialects import sqlite

from statewitness_sandbox.benchmark.protocol import Marks, Rows
from statewitness_sandbox.contracts.change import Change, Row, differ
from statewitness_sandbox.contracts.schema import Table

KEY = "_key"
OTHER_FIELDS = "_other"
"""The column for fields that no row had when the suite was imported."""
HANDOFFS = "_handoffs"
"""Our own table, with a row for each hand-off. A benchmark seldom keeps any."""

Kind = Literal["text", "number", "json"]
Columns = dict[str, dict[str, Kind]]

_KINDS: dict[type, Kind] = {str: "text", int: "number", float: "number"}
_TYPES: dict[Kind, sa.types.TypeEngine[Any]] = {"text": sa.Text(), "number": sa.Float(), "json": sa.JSON()}
_DECIMALS = 9
"""Sums of floats differ in their last digits with the order of the calls."""


def columns_in(rows: Iterable[tuple[str, Row]], tables: Iterable[str]) -> Columns:
    kinds: dict[str, dict[str, set[Kind]]] = {table: defaultdict(set) for table in tables}
    for table, row in rows:
        for name, value in row.items():
            kinds[table][name].update([] if value is None else [_KINDS.get(type(value), "json")])
    return {
        table: {
            name: found.pop() if len(found) == 1 else "json"
            for name, found in columns.items()
            if name and name not in (KEY, OTHER_FIELDS)
        }
        for table, columns in kinds.items()
    }


def make_tables(columns: Columns, marks: Marks) -> dict[str, Table]:
    metadata, dialect = sa.MetaData(), sqlite.dialect()

    def column(table: str, name: str, kind: Kind) -> sa.Column[Any]:
        info = {mark: True for mark, named in marks if {f"{table}.{name}", f"*.{name}"} & set(named)}
        return sa.Column(name, _TYPES[kind], info=info)

    ours: Columns = {HANDOFFS: {"tool": "text"}}
    return {
        table: Table(
            sa.Table(
                table,
                metadata,
                sa.Column(KEY, sa.Text, primary_key=True),
                *(column(table, name, kind) for name, kind in kinds.items()),
                sa.Column(OTHER_FIELDS, sa.JSON),
            ),
            dialect,
        )
        for table, kinds in (columns | ours).items()
    }


def cells_of(table: Table, key: str, row: Row) -> Row:
    """A field that is missing is null."""
    fields: Row = _rounded(row)
    cells = {name: None if name in (KEY, OTHER_FIELDS) else fields.pop(name, None) for name in table.columns}
    other = {name: value for name, value in fields.items() if value is not None}
    return cells | {KEY: key, OTHER_FIELDS: other or None}


def differing(before: Rows, after: Rows) -> Iterator[tuple[str, str, Row | None, Row | None]]:
    """The table, the key and both states of each row that differs."""
    for table, new in after.items():
        if (old := before.get(table, {})) is not new:
            for key in old | new:
                if old.get(key) != new.get(key):
                    yield table, key, old.get(key), new.get(key)


def changes_between(before: Rows, after: Rows, tables: Mapping[str, Table]) -> list[Change]:
    changes = []
    for table, key, *states in differing(before, after):
        old, new = (None if row is None else cells_of(tables[table], key, row) for row in states)
        if differ(old, new):
            changes.append(Change(table=table, key={KEY: key}, before=old, after=new))
    return changes


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _rounded(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_rounded(item) for item in value]
    return round(value, _DECIMALS) if isinstance(value, float) else value
