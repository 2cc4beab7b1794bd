"""The Python type of a column's values."""

from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, time, timedelta, tzinfo
from decimal import Decimal
from enum import Enum
from typing import Any
from uuid import UUID

import sqlalchemy as sa
from sqlalchemy.engine import Dialect

_READABLE = (str, int, float, Decimal, date, time, timedelta, UUID, Enum, bytes, dict, list)
_SAMPLES: dict[type, tuple[object, ...]] = {
    str: ("a" * 32, "{}", "1", "2026-01-01T09:00:00"),
    int: (1,),
    float: (1.0,),
    Decimal: (Decimal(1),),
    datetime: (datetime(2026, 1, 1),),
    date: (date(2026, 1, 1),),
    bytes: (b"a" * 16,),
}


def underlying(kind: sa.types.TypeEngine[Any]) -> sa.types.TypeEngine[Any]:
    return underlying(kind.impl_instance) if isinstance(kind, sa.TypeDecorator) else kind


def local_time(value: Any, zone: tzinfo) -> Any:
    """A time with an offset, as that instant in the zone and without one. Any other value as it is.

    Raises `ValueError` if that would be read back as another instant.
    """
    if not isinstance(value, datetime) or value.tzinfo is None:
        return value
    local = value.astimezone(zone)
    if local.fold and local.utcoffset() != local.replace(fold=0).utcoffset():
        raise ValueError(
            f"{value} is in the hour that {zone} repeats when its clocks go back, so it cannot be stored "
            "as a local time. Give the Domain a `now` in UTC, or with a fixed offset."
        )
    return local.replace(tzinfo=None)


def python_type(kind: sa.types.TypeEngine[Any], dialect: Dialect) -> type | None:
    """The type of a column's values; None if they are objects that cannot be written as text.

    A TypeDecorator seldom declares it, so it is found by converting a sample value.
    """
    if not isinstance(kind, sa.TypeDecorator) or kind.python_type is not object:
        return kind.python_type if issubclass(kind.python_type, _READABLE) else None
    inner = underlying(kind)
    if type(kind).process_result_value is sa.TypeDecorator.process_result_value:
        return inner.python_type
    encodings: tuple[Callable[[Any], Any], ...] = (
        lambda sample: sample,
        lambda sample: kind.process_bind_param(sample, dialect),
    )
    for encode in encodings:
        for sample in _SAMPLES.get(inner.python_type, ()):
            with suppress(Exception):  # the user's code, which may refuse a sample in any way
                if (value := kind.process_result_value(encode(sample), dialect)) is not None:
                    return type(value) if isinstance(value, _READABLE) else None
    return None
