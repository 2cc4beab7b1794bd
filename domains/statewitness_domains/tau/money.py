"""Dollars outside, integer cents inside."""

from decimal import Decimal
from typing import Annotated

from pydantic import AfterValidator, PlainSerializer, PlainValidator

# Up to here a float holds every cent, and sums stay far inside SQLite's integers.
_MOST_CENTS = 10**14


def to_cents(dollars: object) -> int:
    if type(dollars) not in (int, float):
        raise ValueError("expected an amount in dollars, such as 19.99")
    cents = Decimal(str(dollars)) * 100
    if not cents.is_finite() or abs(cents) > _MOST_CENTS:
        raise ValueError("the amount is too large")
    if cents % 1:
        raise ValueError(f"{dollars} is not a whole number of cents")
    return int(cents)


def _not_negative(cents: int) -> int:
    if cents < 0:
        raise ValueError("the amount cannot be negative")
    return cents


SignedCents = Annotated[int, PlainValidator(to_cents), PlainSerializer(lambda cents: cents / 100, float)]
Cents = Annotated[SignedCents, AfterValidator(_not_negative)]
