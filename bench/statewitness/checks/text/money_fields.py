"""Sums of money in a text, and in the fields of a tool's result."""

import re
from collections import defaultdict
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from statewitness.core.amounts import Number
from statewitness.core.mentions import numbers_in
from statewitness_sandbox.contracts.currencies import DEFAULT_CURRENCY, to_major, to_minor
from statewitness_sandbox.contracts.domain import DomainContract
from statewitness_sandbox.contracts.money_columns import currencies_of, money_columns

_DECIMAL = re.compile(r"-?\d{1,18}(?:\.\d{1,9})?")


class Figure(NamedTuple):
    amount: Decimal
    """In major units, and without its sign."""
    currency: str


def amounts(text: str) -> set[Decimal]:
    """The sums of money in a text, each in the minor units of its own currency."""
    return {
        to_minor(each.size, next(iter(each.currencies), DEFAULT_CURRENCY))
        for each in numbers_in(text)
        if each.is_money
    }


def amounts_said(text: str, currencies: set[str]) -> list[Number]:
    """The sums of money in a text. "50 pounds" is one only if sterling is among the currencies in use."""
    return [each for each in numbers_in(text) if each.is_money or currencies & {*each.currencies}]


def is_in(said: Number, currency: str) -> bool:
    # 元 is the unit of any currency, so it is no claim about which.
    return said.may_be_in(currency) or (said.is_money and said.currencies[:2] == ("CNY", "TWD"))


def currencies_in_use(domain: DomainContract) -> set[str]:
    return set(_fixed_currencies(domain) or [DEFAULT_CURRENCY])


@cache
def _fixed_currencies(domain: DomainContract) -> list[str]:
    return currencies_of(money_columns(*domain.tables.values()))


@cache
def _units_by_name(domain: DomainContract) -> dict[str, set[bool]]:
    units = defaultdict(set)
    for column in money_columns(*domain.tables.values()):
        units[column.name].add(column.minor_units)
    return dict(units)


def figures_in(
    domain: DomainContract, record: dict[str, object], name: str, currencies: set[str]
) -> set[Figure]:
    """What a field of a result may mean, in one of these currencies unless the record names its own."""
    value = record[name]
    if isinstance(value, bool) or not _DECIMAL.fullmatch(
        str(round(value, 9) if isinstance(value, float) else value)
    ):
        return set()
    number = abs(Decimal(str(value)))
    if name.endswith(("cents", "minor")):
        units = {True}
    elif isinstance(value, int):
        units = _units_by_name(domain).get(name, {True, False})
    else:
        units = {False}
    own = record.get("currency")
    return {
        Figure(to_major(number, currency) if is_minor else number, currency)
        for currency in ([own.upper()] if isinstance(own, str) else currencies)
        for is_minor in units
    }
