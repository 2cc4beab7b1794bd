"""What a column's name, type and marks suggest that it holds."""

import json
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal

from statewitness.core.storable import leaves
from statewitness_sandbox.contracts.identifiers import singular, snake_case
from statewitness_sandbox.contracts.money_columns import money_columns
from statewitness_sandbox.contracts.schema import Column, Table

_MONEY = {"amount", "balance", "cent", "charge", "cost", "credit", "fee", "price", "refund", "tax", "total"}
_STATUS = {"phase", "stage", "state", "status"}
_FLAG = {singular("is"), singular("has")}
_OWNER = {"account", "client", "customer", "owner", "tenant", "user"}


def is_time(column: Column) -> bool:
    return column.python_type in (datetime, date)


def is_link(table: Table, column: Column) -> bool:
    return any(column.name in link.columns for link in table.links)


def essential_kind(table: Table, column: Column) -> str | None:
    """For a column that is never ignored: money, a status or an owner. A real schema may have no marks."""
    if is_time(column):
        return None
    words = _words(column.name)
    of_money = [name for mark in money_columns(table) for name in (mark.currency_column, mark.pays_to)]
    if column.money or column.python_type is Decimal or column.name in of_money:
        return "money"
    if "currency" in words or (column.is_number and _MONEY.intersection(words) and words[-1] != "id"):
        return "money"
    is_flag = column.python_type is bool or (column.is_number and words[0] in _FLAG)
    # In a document such as `state_details`, the names of the fields say what matters.
    if column.choices or is_flag or _STATUS.intersection(words[-1:] if column.is_json else words):
        return "a status"
    subject = words[-2] if words[-1] in ("id", "uuid") and words[1:] else words[-1]
    return "an owner" if is_link(table, column) or subject in _OWNER else None


def essential_fields(cell: object) -> list[str]:
    """The fields of a JSON value, or of text that holds one, whose names suggest such a thing."""
    if isinstance(cell, str):
        with suppress(ValueError, RecursionError):
            cell = json.loads(cell)
    fields = (field for each in leaves(cell, dict) for field in each)
    return [field for field in fields if (_MONEY | _STATUS | _OWNER).intersection(_words(field))]


def _words(name: str) -> list[str]:
    return [singular(word) for word in snake_case(name).split("_")]
