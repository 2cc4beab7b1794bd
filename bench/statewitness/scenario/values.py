"""Turning a scenario's text into the type of the column that it is for."""

import re
from collections.abc import Mapping
from datetime import date, datetime, time, timedelta, tzinfo
from decimal import Decimal
from typing import Any

from pydantic import ValidationError

from statewitness.core.amounts import Number
from statewitness.core.document import as_json
from statewitness.core.mentions import sole_amount
from statewitness.core.place import Place
from statewitness.scenario.adapters import adapter
from statewitness_sandbox.contracts.column_types import local_time, underlying
from statewitness_sandbox.contracts.currencies import decimals, to_minor, written_minor
from statewitness_sandbox.contracts.money_columns import money_column
from statewitness_sandbox.contracts.schema import Column
from statewitness_sandbox.errors import unknown

_DURATION = re.compile(r"(\d{1,5}) ?(s|sec|second|m|min|minute|h|hour|d|day)s?")
_OFFSET = re.compile(r"in (\d.*)|(\d.*) ago")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)(?!\d)日?")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?!\d)")
_CLOCK = re.compile(r"(?:T|,? *)(\d\d?)(:[\d:.]+) ?([AP]M)? ?(Z|UTC|GMT|[-+][\d:]+)?", re.IGNORECASE)


def typed(column: Column, value: object, place: Place, row: Mapping[str, Any] | None = None) -> Any:
    """The Python value for this column, from text or from another column's value.

    `row` holds what is known of the other columns, one of which may name the currency of this one.
    """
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
        return _local(_read_time(value, place) if isinstance(value, str) else value, column.zone, place)
    if column.python_type is date and isinstance(value, str):
        if (day := _read_time(value, place)).time() != time():
            raise place.error(f"{value[:80]!r} has a time of day, and {column.name} holds only a date.")
        return day.date()
    value = _money(column, value, place, row or {}) if column.money else value
    try:
        parsed = adapter(column.python_type).validate_python(value)
    except ValidationError as error:
        hint = _money_hint(column, row or {}) if column.money else ""
        raise place.error(f"{str(value)[:80]!r}: {error.errors()[0]['msg']}.{hint}") from None
    if column.is_number and not abs(parsed) < 2**63:
        raise place.error(f"{str(value)[:80]} is not a number that the database can hold.")
    return parsed


def as_amount(value: object) -> Number | None:
    """The amount, if the value says its currency."""
    return value if isinstance(value, Number) else sole_amount(value) if isinstance(value, str) else None


def _money(column: Column, value: object, place: Place, row: Mapping[str, Any]) -> object:
    mark = money_column(column)
    if amount := as_amount(value):
        currency = mark.stated_currency(row)
        if currency and currency not in amount.currencies:
            raise place.error(
                f"{column.name} is in {currency} here, and this amount is in {amount.currencies[0]}. "
                f'A column of another currency is marked money("{amount.currencies[0]}").'
            )
        if not currency and mark.minor_units and amount.currencies == ("JPY", "CNY"):
            raise place.error("¥ could be yen or yuan. Write JPY or CNY in its place.")
        value = mark.number(amount.value, currency or amount.currencies[0])
    elif mark.minor_units and isinstance(value, str) and "." in value and decimals(mark.currency(row)):
        # Otherwise 45.00 would be read as 45 cents.
        raise place.error(f"{value[:80]!r} could be {_units(mark.currency(row))}.{_money_hint(column, row)}")
    scale = getattr(underlying(column.source.type), "scale", None)
    is_plain = isinstance(value, Decimal) or re.fullmatch(r"-?\d{1,18}\.\d{1,9}", str(value))
    if scale is not None and is_plain and Decimal(str(value)).scaleb(scale) % 1:
        raise place.error(f"{value} has more than the {scale} decimals that {column.name} holds.")
    return value


def _units(currency: str) -> str:
    return "dollars or cents" if currency == "USD" else f"{currency} or its minor units"


def _money_hint(column: Column, row: Mapping[str, Any]) -> str:
    mark = money_column(column)
    currency = mark.currency(row)
    if mark.minor_units:
        return _minor_units_hint(currency)
    return f" Money here is a plain number, or is written {written_minor(1999, currency)}."


def _minor_units_hint(currency: str) -> str:
    unit = "cents" if currency == "USD" else "minor units"
    return f" Money is whole {unit}, such as 1999, or is written {written_minor(1999, currency)}."


def in_minor_units(value: object, place: Place) -> object:
    """Turn `$19.99` into 1999, refuse a bare `19.99` as ambiguous, and leave any other value as it is."""
    if amount := as_amount(value):
        minor = to_minor(amount.value, amount.currencies[0])
        return value if minor % 1 else int(minor)
    if isinstance(value, str) and "." in value:
        raise place.error(f"{value[:80]!r} could be {_units('USD')}.{_minor_units_hint('USD')}")
    return value


def parse_time(text: str, place: Place) -> datetime:
    """A time for the clock to start from, which needs room to run."""
    parsed = _read_time(text, place)
    if parsed.tzinfo:
        raise place.error("times are the domain's local time. Leave the zone out.")
    if not 1000 <= parsed.year <= 9000:
        raise place.error(f"the year {parsed.year} is out of range.")
    return parsed


def _local(moment: datetime, zone: tzinfo, place: Place) -> Any:
    """As cells hold times: in the zone, and with no offset."""
    try:
        return local_time(moment, zone)
    except OverflowError:
        raise place.error(f"in {zone}, {moment} is outside the years 1 to 9999.") from None
    except ValueError as error:
        raise place.error(str(error)) from None


def _read_time(text: str, place: Place) -> datetime:
    iso = text.strip()
    if found := _YEAR_FIRST.match(iso):
        iso = f"{found[1]}-{found[2]:0>2}-{found[3]:0>2}{_iso_clock(iso[found.end() :])}"
    elif found := _YEAR_LAST.match(iso):
        month, day = sorted(map(int, found.groups()[:2]))
        if 0 < month < day <= 12:
            raise place.error(
                f"{text[:80]!r} is not a time that can be read safely: "
                "the day or the month could come first. Write it as 2026-03-10."
            )
        iso = f"{found[3]}-{month:02}-{day:02}{_iso_clock(iso[found.end() :])}"
    try:
        return datetime.fromisoformat(iso)
    except ValueError:
        raise place.error(f"{text[:80]!r} is not a time. Write it as 2026-03-10 09:00.") from None


def _iso_clock(text: str) -> str:
    """What follows a date, as ISO 8601 has it. Text of any other form is left as it is."""
    if not (found := _CLOCK.fullmatch(text)):
        return text
    hour, half, zone = int(found[1]), (found[3] or "").upper(), found[4] or ""
    if half:
        hour = hour % 12 + (12 if half == "PM" else 0) if 1 <= hour <= 12 else 99
    return f"T{hour:02}{found[2]}{'Z' if zone.isalpha() else zone}"


def parse_duration(text: object, place: Place) -> timedelta:
    if not (match := _DURATION.fullmatch(str(text))):
        raise place.error(f"{text!r} is not a length of time. Write it as 30s, 10m, 2h or 3d.")
    return timedelta(seconds=int(match[1]) * {"s": 1, "m": 60, "h": 3600, "d": 86400}[match[2][0]])


def parse_offset(text: object, place: Place) -> timedelta | None:
    """How far `3d ago` or `in 2h` is from the start. None for a value of another form."""
    if not (isinstance(text, str) and (match := _OFFSET.fullmatch(text))):
        return None
    return parse_duration(match[1], place) if match[1] else -parse_duration(match[2], place)
