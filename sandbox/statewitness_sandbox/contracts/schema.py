"""A domain's tables, and conversion between stored values, Python values and cells.

A cell is a column's value as JSON holds it. Rows in the journal, in targets and in records are cells.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from decimal import Decimal
from functools import cache, cached_property
from typing import Any

import sqlalchemy as sa
from pydantic import ConfigDict, TypeAdapter
from pydantic_core import to_json, to_jsonable_python
from sqlalchemy.engine import Dialect

from statewitness_sandbox.contracts.change import Key, Row
from statewitness_sandbox.contracts.column_types import local_time, python_type, underlying
from statewitness_sandbox.errors import BadInput


def quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def to_cell(value: object) -> Any:
    if value is None or type(value) in (str, int, float, bool, list, dict):
        return value
    # As text, 45 and 45.00 would differ.
    return float(value) if isinstance(value, Decimal) else to_jsonable_python(value, bytes_mode="hex")


class Column:
    def __init__(self, column: sa.Column[Any], dialect: Dialect) -> None:
        self.name = str(column.name)
        self.source = column
        self.nullable = bool(column.nullable)
        self.money = "money" in column.info
        self.free_text = "free_text" in column.info
        self.loose = self.free_text or "loose" in column.info
        self.ordered = "ordered" in column.info
        _require_supported_type(column, dialect)
        kind = column.type.dialect_impl(dialect)
        found = python_type(kind, dialect)
        self.is_json = isinstance(underlying(kind), sa.JSON) or found in (dict, list)
        # Objects of the user's own classes are read as the database holds them.
        visible = kind if found else underlying(kind)
        self.python_type: type = object if self.is_json else found or visible.python_type
        self.is_number = self.python_type in (int, float, Decimal)
        stamps_updates = (
            self.python_type is datetime
            and (column.onupdate or column.server_onupdate) is not None
            and column.computed is None
        )
        self.bookkeeping = "bookkeeping" in column.info or stamps_updates
        self._bind: Callable[[Any], Any] | None = visible.bind_processor(dialect)
        self._bind_object = None if visible is kind else kind.bind_processor(dialect)
        self._result: Callable[[Any], Any] | None = visible.result_processor(dialect, None)
        self.zone: tzinfo = getattr(dialect, "zone", UTC)
        """That of the domain's clock. Cells hold times in it, and have no offset."""

    @property
    def choices(self) -> list[str]:
        """The values that an enumerated column may hold; empty for any other."""
        kind = self.source.type
        return [str(self.cell(name)) for name in kind.enums] if isinstance(kind, sa.Enum) else []

    @cached_property
    def _wants_offset(self) -> bool:
        """A user's type that gives aware times may refuse naive ones, or take them as the host's."""
        kind = self.source.type
        wraps_time = isinstance(kind, sa.TypeDecorator) and isinstance(underlying(kind), sa.DateTime)
        return (
            wraps_time
            and self.python_type is datetime
            and self.value("2026-01-01 00:00:00.000000").tzinfo is not None
        )

    def stored(self, value: object) -> Any:
        if self._wants_offset and isinstance(value, datetime) and not value.tzinfo:
            value = value.replace(tzinfo=self.zone)
        if self._bind_object and value is not None and type(value) not in (self.python_type, dict, list):
            return self._bind_object(value)
        return self._bind(value) if self._bind and value is not None else value

    def stored_from_cell(self, cell: object) -> Any:
        """The inverse of `cell`. Raises `ValueError` for a cell of another type."""
        if cell is None:
            return None
        if self.is_json or type(cell) is self.python_type:
            return self.stored(cell)
        return self.stored(_adapter(self.python_type).validate_json(to_json(cell)))

    def holds(self, cell: object, stored: object) -> bool:
        try:
            return bool(self.stored_from_cell(cell) == stored)
        except Exception:  # a user's own type may refuse the value in any way
            return False

    def value(self, stored: object) -> Any:
        return self._result(stored) if self._result else stored

    def cell(self, stored: object) -> Any:
        value = self.value(stored)
        return to_cell(local_time(value, self.zone) if self.python_type is datetime else value)


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind, config=ConfigDict(val_json_bytes="hex"))


def _require_supported_type(column: sa.Column[Any], dialect: Dialect) -> None:
    try:
        column.type.compile(dialect)
    except sa.exc.CompileError:
        raise BadInput(
            f"{column.table.name}.{column.name} has the type {type(column.type).__name__}, "
            'which SQLite cannot hold. Give it one that can, such as .with_variant(JSON(), "sqlite").'
        ) from None


@dataclass(frozen=True)
class Link:
    """A foreign key: these columns of a row hold those columns of its parent."""

    columns: tuple[str, ...]
    parent: str
    parent_columns: tuple[str, ...]


def links_of(table: sa.Table) -> list[Link]:
    return sorted(
        (
            Link(
                tuple(element.parent.name for element in constraint.elements),
                constraint.referred_table.name,
                tuple(element.column.name for element in constraint.elements),
            )
            for constraint in table.foreign_key_constraints
        ),
        key=lambda link: link.columns,
    )


class Table:
    def __init__(
        self,
        table: sa.Table,
        dialect: Dialect,
        make_column: Callable[[sa.Column[Any], Dialect], Column] = Column,
    ) -> None:
        self.name = str(table.name)
        self.source = table
        self.columns = {str(column.name): make_column(column, dialect) for column in table.columns}
        self.key = tuple(str(column.name) for column in table.primary_key)
        if table.schema:
            raise BadInput(f"Table {table.fullname} is in a schema, and SQLite has none. Leave schema out.")
        if not self.key and all(column.foreign_keys for column in table.columns):
            self.key = tuple(self.columns)  # the link table of a many-to-many relationship
        if not self.key:
            raise BadInput(
                f"Table {self.name} has no primary key, so its rows cannot be told apart. Add one."
            )
        self.links = links_of(table)
        owning = table.info.get("owned_by")
        self.owning_links = [link for link in self.links if owning is None or set(link.columns) & set(owning)]
        """Those that lead to the rows that a row belongs to."""
        self.is_outside = "outside" in table.info

    @cached_property
    def has_money(self) -> bool:
        return any(column.money for column in self.columns.values())

    def row(self, stored: Sequence[object]) -> Row:
        pairs = zip(self.columns.items(), stored, strict=False)
        return {name: column.cell(value) for (name, column), value in pairs}

    def not_in_cells(self, stored: Sequence[object], row: Row) -> Row:
        """The stored values that cannot be worked out from the row's cells."""
        pairs = zip(self.columns.items(), stored, strict=False)
        return {
            name: value
            for (name, column), value in pairs
            if value is not row[name]
            and isinstance(value, str | int | float)
            and not column.holds(row[name], value)
        }

    def key_of(self, row: Row) -> Key:
        return {name: row[name] for name in self.key}
