"""Turning a scenario's text into the type of the column that it is for."""

import re
from datetime import datetime, timedelta, tzinfo
from decimal import Decimal
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from statewitness.core.document import as_json
from statewitness.core.place import Place
from statewitness_sandbox.contracts.column_types import local_time
from statewitness_sandbox.contracts.schema import Column
from statewitness_sandbox.errors import unknown

_AMOUNT = re.compile(r"(-?)\$((?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d\d?)?)")
_DURATION = re.compile(r"(\d{1,5}) ?(s|sec|second|m|min|minute|h|hour|d|day)s?")
_MONEY_HINT = " Money is whole cents, such as 1999, or is written $19.99."

adapter: Any = cache(TypeAdapter)


def typed(column: Column, value: object, place: Place) -> Any:
    """The Python value for this column, from text or from another column's value."""
    if value is None:
        if not column.nullable:
            raise place.error(f"{column.name} cannot be null. For the word itself, put it in quotes.")
        return None
    if column.is_json:
        return as_json(value)
    if isinstance(value, list | dict):
        raise place.error("expected a single value.")
    if column.choices and str(getattr(value, "value", value)) not in column.choices:
        raise place.error(unknown(column.name, str(value), column.choices))
    if column.python_type is str:
        return str(value)
    if column.python_type is datetime and isinstance(value, str | datetime):
        return parse_time(str(value), place, column.zone)
    value = in_cents(value, place) if column.money else value
    try:
        parsed = adapter(column.python_type).validate_python(value)
    except ValidationError as error:
        hint = _MONEY_HINT if column.money else ""
        raise place.error(f"{str(value)[:80]!r}: {error.errors()[0]['msg']}.{hint}") from None
    if column.is_number and not abs(parsed) < 2**63:
        raise place.error(f"{str(value)[:80]} is not a number that the database can hold.")
    return parsed


def in_cents(value: object, place: Place) -> object:
    """Turn `$19.99` into 1999, refuse a bare `19.99` as ambiguous, and leave any other value as it is."""
    if amount := _AMOUNT.fullmatch(str(value)):
        return int(Decimal(amount[1] + amount[2].replace(",", "")) * 100)
    if isinstance(value, str) and "." in value:
        # Otherwise 45.00 would be read as 45 cents.
        raise place.error(f"{value[:80]!r} could be dollars or cents.{_MONEY_HINT}")
    return value


def parse_time(text: str, place: Place, zone: tzinfo | None = None) -> datetime:
    """With the domain's `zone`, a time that has an offset is read as that instant in local time."""
    try:
        parsed = datetime.fromisoformat(text)
        parsed = local_time(parsed, zone) if zone else parsed
    except (ValueError, OverflowError):
        raise place.error(f"{text!r} is not a time. Write it as 2026-03-10 09:00.") from None
    if parsed.tzinfo:
        raise place.error("times are the domain's local time. Leave the zone out.")
    if not 1000 <= parsed.year <= 9000:
        raise place.error(f"the year {parsed.year} is out of range.")
    return parsed


def parse_duration(text: object, place: Place) -> timedelta:
    if not (match := _DURATION.fullmatch(str(text))):
        raise place.error(f"{text!r} is not a length of time. Write it as 30s, 10m, 2h or 3d.")
    return timedelta(seconds=int(match[1]) * {"s": 1, "m": 60, "h": 3600, "d": 86400}[match[2][0]])
