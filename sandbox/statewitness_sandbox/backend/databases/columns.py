"""Cells of a real database's columns. A value that does not fit its column's type stays as it is stored."""

import math
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from typing import Any

import sqlalchemy as sa
from sqlalchemy.engine import Dialect

from statewitness_sandbox.backend.databases.layout import Attribute
from statewitness_sandbox.contracts.column_types import local_time
from statewitness_sandbox.contracts.schema import Column, to_cell


class ReflectedColumn(Column):
    def __init__(self, column: sa.Column[Any], dialect: Dialect) -> None:
        super().__init__(column, dialect)
        self.attribute: Attribute = column.info["attribute"]

    def value(self, stored: object) -> Any:
        if stored is not None:
            with suppress(ValueError, TypeError, LookupError, ArithmeticError):
                return self.attribute.read(stored)
        return stored

    def stored(self, value: object) -> Any:
        return None if value is None else self.attribute.write(value)

    def stored_from_cell(self, cell: object) -> Any:
        try:
            return super().stored_from_cell(cell)
        except ValueError:
            return self.stored(cell)

    def cell(self, stored: object) -> Any:
        value = self.value(stored)
        return exact_cell(local_time(value, self.zone) if isinstance(value, datetime) else value)


def exact_cell(value: object) -> Any:
    """A number that a JSON float would round, or could not hold, is a whole number or text instead."""
    if isinstance(value, float) and not math.isfinite(value):
        return str(Decimal(value))
    if isinstance(value, Decimal) and not (value.is_finite() and Decimal(repr(float(value))) == value):
        return int(value) if value.is_finite() and value == int(value) else f"{value:f}"
    return to_cell(value)
