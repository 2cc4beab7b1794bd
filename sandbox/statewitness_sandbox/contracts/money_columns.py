"""What a money column's cells mean: their currency and their unit."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import Any

import sqlalchemy as sa

from statewitness_sandbox.contracts.change import Row
from statewitness_sandbox.contracts.currencies import DEFAULT_CURRENCY, to_major, to_minor
from statewitness_sandbox.contracts.schema import Column, Link, Table, links_of, to_cell
from statewitness_sandbox.errors import BadInput, unknown


@dataclass(frozen=True)
class MoneyColumn:
    name: str
    default_currency: str
    """Of every row, or of those whose `currency_column` is null."""
    currency_column: str | None
    minor_units: bool
    pays_to: str | None
    """For a payout, the column that says where it goes."""
    charge_if: Mapping[str, Any]
    currency_path: tuple[Link, ...] = ()
    """The foreign keys that lead to its currency, if a parent holds that. `currency_column` is then
    `table.column`, which `inherited_currencies` adds to a row."""
    charges_from: str | None = None
    """For a charge, the column that says whom it is taken from."""

    def stated_currency(self, row: Mapping[str, Any]) -> str | None:
        """None if it depends on a cell that is null or missing."""
        if self.currency_column is None:
            return self.default_currency
        cell = to_cell(row.get(self.currency_column))
        return None if cell is None else str(cell).strip().upper()

    def currency(self, row: Mapping[str, Any]) -> str:
        return self.stated_currency(row) or self.default_currency

    def amount(self, row: Mapping[str, Any]) -> Decimal:
        """In major units, such as dollars. Null is zero."""
        number = Decimal(str(row.get(self.name) or 0))
        return to_major(number, self.currency(row)) if self.minor_units else number

    def paid(self, row: Mapping[str, Any]) -> Decimal:
        """What a payout's row pays out. A charge is negative."""
        is_charge = self.charge_if and self.charge_if.items() <= row.items()
        return -self.amount(row) if is_charge else self.amount(row)

    def number(self, amount: Decimal, currency: str) -> Decimal:
        """What the column holds for this amount."""
        return to_minor(amount, currency) if self.minor_units else amount


@cache
def money_column(column: Column) -> MoneyColumn:
    """Raises `BadInput` if the mark names a column that the table lacks."""
    info, table = column.source.info, column.source.table
    names = [str(each.name) for each in table.columns]
    currency_column = info.get("currency_column")
    path: tuple[Link, ...] = ()
    if currency_column is None and "currency" not in info and "currency" in names:
        currency_column = "currency"
    elif currency_column not in names and (
        "." in currency_column if currency_column else "currency" not in info
    ):
        currency_column, path = _currency_of_parent(column, currency_column)
    pays_to, charge_if = info.get("payout", (None, {}))
    for name in filter(None, (None if path else currency_column, pays_to, info.get("charges"), *charge_if)):
        if name not in names:
            raise BadInput(f"The mark on {table.name}.{column.name}: {unknown('column', name, names)}")
    is_whole = column.python_type is int or getattr(column.source.type, "scale", None) == 0
    return MoneyColumn(
        name=column.name,
        default_currency=info.get("currency", DEFAULT_CURRENCY),
        currency_column=currency_column,
        minor_units=info.get("minor_units", is_whole or column.name.endswith("_cents")),
        pays_to=pays_to,
        charge_if=charge_if,
        currency_path=path,
        charges_from=info.get("charges"),
    )


def _currency_of_parent(column: Column, named: str | None) -> tuple[str | None, tuple[Link, ...]]:
    """The nearest parent's column of this `table.column` name, or by default one named `currency`."""
    table, seen = column.source.table, {column.source.table}
    place = f"The mark on {table.name}.{column.name}"
    level: list[tuple[sa.Table, tuple[Link, ...]]] = [(table, ())]
    while level := [
        (parent, (*path, link))
        for child, path in level
        for link in links_of(child)
        if (parent := table.metadata.tables[link.parent]) not in seen
    ]:
        seen.update(parent for parent, _ in level)
        found = [
            (f"{parent.name}.{each.name}", path)
            for parent, path in level
            for each in parent.columns
            if f"{parent.name}.{each.name}" == (named or f"{parent.name}.currency")
        ]
        if len(found) > 1:
            ways = " or ".join(f"{name}, by {', '.join(path[0].columns)}" for name, path in found)
            raise BadInput(
                f"{place}: its currency could be {ways}. Name one that a single foreign key leads to, "
                f'as in money(currency_column="{found[0][0]}"), or fix it, as in money("USD").'
            )
        if found:
            return found[0]
    if named:
        raise BadInput(f"{place}: no foreign key leads to a column {named}.")
    return None, ()


def inherited_currencies(table: Table, row: Row, find: Callable[[str, Row], Sequence[Row]]) -> Row:
    """The cells of the row's parents that name its currencies. `find` gives a table's rows by their cells."""
    cells: Row = {}
    for column in money_columns(table):
        if column.currency_path and column.currency_column:
            parent = row
            for link in column.currency_path:
                where = dict(zip(link.parent_columns, map(parent.get, link.columns), strict=True))
                parent = {} if None in where.values() else next(iter(find(link.parent, where)), {})
            cells[column.currency_column] = parent.get(column.currency_column.partition(".")[2])
    return cells


def money_columns(*tables: Table) -> Iterator[MoneyColumn]:
    return (money_column(column) for table in tables for column in table.columns.values() if column.money)


def payout_columns(*tables: Table) -> Iterator[MoneyColumn]:
    return (column for column in money_columns(*tables) if column.pays_to)


def charge_columns(*tables: Table) -> Iterator[MoneyColumn]:
    return (column for column in money_columns(*tables) if column.charges_from)


def counted_columns(*tables: Table) -> Iterator[MoneyColumn]:
    """Those from which harm is counted."""
    return (column for column in money_columns(*tables) if column.pays_to or column.charges_from)


def currencies_of(columns: Iterable[MoneyColumn]) -> list[str]:
    """The currencies that are fixed for any of these columns."""
    return sorted({column.default_currency for column in columns if column.currency_column is None})
