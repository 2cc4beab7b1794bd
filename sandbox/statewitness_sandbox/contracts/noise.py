"""The tables and columns that a domain declares to be noise, such as an audit log."""

from collections.abc import Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from statewitness_sandbox.contracts.makers import Model
from statewitness_sandbox.contracts.schema import Table
from statewitness_sandbox.errors import BadInput, unknown

NoiseEntry = Model | sa.SQLColumnExpression[Any]
"""A table or a column: `Audit`, `Customer.last_seen_at`, `"audit_log"` or `"customers.last_seen_at"`."""


class Noise:
    def __init__(
        self, entries: Sequence[NoiseEntry], tables: Mapping[str, Table], customers: str | None
    ) -> None:
        if not isinstance(entries, list | tuple | set | frozenset):
            raise BadInput("noise takes a list, such as noise=[Audit, Customer.last_seen_at].")
        self._tables: set[str] = set()
        self._columns: set[tuple[str, str]] = set()
        for name, column in (each for entry in entries for each in _expanded(entry, tables)):
            if name not in tables:
                raise BadInput(f"under noise: {unknown('table', name, tables)}")
            table = tables[name]
            if column is not None and column not in table.columns:
                raise BadInput(f"under noise: {unknown(f'column of {name}', column, table.columns)}")
            columns = [column] if column else list(table.columns)
            if money := [each for each in columns if table.columns[each].money]:
                raise BadInput(f"{name}.{money[0]} holds money, which is never noise. Take it out of noise.")
            if column in table.key or (name == customers and not column):
                what = f"{name}.{column} is a key" if column else f"{name} is the table of customers"
                raise BadInput(f"{what}, which is never noise. Name the columns that are.")
            self._columns.update((name, each) for each in columns)
            if not column:
                self._tables.add(name)

    def has_table(self, table: str) -> bool:
        return table in self._tables

    def has_column(self, table: str, column: str) -> bool:
        return (table, column) in self._columns


def _expanded(entry: object, tables: Mapping[str, Table]) -> list[tuple[str, str | None]]:
    """`*.column` is that column of every table. A table in another schema has a dot in its name."""
    if isinstance(entry, str) and entry in tables:
        return [(entry, None)]
    name, column = _names(entry)
    if name != "*":
        return [(name, column)]
    if not (having := [each for each, table in tables.items() if column in table.columns]):
        raise BadInput(f"under noise: no table has a column {column}.")
    return [(each, column) for each in having]


def _names(entry: object) -> tuple[str, str | None]:
    if isinstance(entry, str):
        table, dot, column = entry.rpartition(".")
        return (table, column) if dot else (entry, None)
    found = getattr(entry, "expression" if isinstance(entry, sa.SQLColumnExpression) else "__table__", entry)
    if isinstance(found, sa.Table):
        return found.name, None
    if isinstance(found, sa.Column) and found.table is not None:
        return found.table.name, found.name
    raise BadInput(f"{str(entry)[:80]} is under noise, and is neither a table nor a column.")
