"""PostgreSQL's values as Python's. Each is stored as its text, the one form that every type has exactly."""

import json
import re
from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from functools import partial
from typing import Any
from uuid import UUID

import sqlalchemy as sa
from psycopg import adapt, postgres, pq
from pydantic import TypeAdapter
from pydantic_core import to_json

from statewitness_sandbox.backend.databases.columns import exact_cell
from statewitness_sandbox.backend.databases.layout import Attribute, unchanged
from statewitness_sandbox.contracts.column_types import local_time

TEXT_SETTINGS = {
    "DateStyle": "ISO, YMD",
    "IntervalStyle": "iso_8601",
    "TimeZone": "UTC",
    "extra_float_digits": "3",
    "bytea_output": "hex",
    "lc_monetary": "C",
}
"""All that a value's text depends on."""

_INTERVAL = TypeAdapter(timedelta)


def _interval(text: str) -> timedelta:
    if re.search("[YM]", text.partition("T")[0]) or "-" in text:
        raise ValueError("months have no fixed length, and each part may have a sign of its own")
    return _INTERVAL.validate_python(text)


def _time(text: str) -> Any:
    return local_time(datetime.fromisoformat(text), UTC)


_TYPES: dict[str, tuple[Callable[[], sa.types.TypeEngine[Any]], Callable[[str], Any]]] = {
    **dict.fromkeys(("int2", "int4", "int8"), (sa.Integer, int)),
    **dict.fromkeys(("float4", "float8"), (sa.Float, float)),
    **dict.fromkeys(("json", "jsonb"), (sa.JSON, json.loads)),
    **dict.fromkeys(("timestamp", "timestamptz"), (sa.DateTime, _time)),
    **dict.fromkeys(("time", "timetz"), (sa.Time, time.fromisoformat)),
    **dict.fromkeys(("text", "varchar", "bpchar", "citext", "name"), (sa.String, unchanged)),
    "bool": (sa.Boolean, lambda text: {"t": True, "f": False}[text[0]]),
    "numeric": (sa.Numeric, Decimal),
    "money": (partial(sa.Numeric, 19, 2), lambda text: Decimal(re.sub("[$,]", "", text))),
    "date": (sa.Date, date.fromisoformat),
    "interval": (sa.Interval, _interval),
    "uuid": (sa.Uuid, UUID),
    "bytea": (sa.LargeBinary, lambda text: bytes.fromhex(text[2:])),
    "inet": (sa.String, lambda text: text.removesuffix("/128" if ":" in text else "/32")),
}


def attribute(
    name: str, declared: str, base: str, is_array: bool, labels: Sequence[str], **facts: Any
) -> Attribute:
    """`base` is the built-in type behind any domain or array. A type that is not known here is text."""
    make: Callable[..., Attribute] = partial(Attribute, name, declared=declared, **facts)
    make_type, read = _TYPES.get(base, (sa.String, unchanged))
    kind = make_type()
    write = _json if isinstance(kind, sa.JSON) else _text
    if is_array:
        return make(
            sa.JSON(), read=partial(_read_array, read), write=partial(_array, write), is_searchable=False
        )
    if labels:
        return make(sa.Enum(*labels), write=write)
    size = [int(digits) for digits in re.findall(r"(?<=[(,])\d+", declared)]
    if base == "numeric" and size:
        kind = sa.Numeric(size[0], size[-1] if size[1:] else 0)
    is_searchable = base in _TYPES and not isinstance(kind, sa.JSON)
    return make(kind, read=read, write=write, is_searchable=is_searchable)


def _json(value: Any) -> str:
    return json.dumps(json.loads(to_json(value)), ensure_ascii=False)


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, bytes):
        return f"\\x{value.hex()}"
    if isinstance(value, timedelta):
        return f"P{value.days}DT{value.seconds}.{value.microseconds:06}S"
    if isinstance(value, dict | list):
        return _json(value)
    return str(local_time(value, UTC))


def _read_array(read: Callable[[str], Any], text: str) -> Any:
    def cells(item: Any) -> Any:
        if isinstance(item, list):
            return list(map(cells, item))
        return None if item is None else exact_cell(read(item))

    loader = adapt.Transformer().get_loader(postgres.types["text"].array_oid, pq.Format.TEXT)
    return cells(loader.load(text.encode()))


def _array(write: Callable[[Any], str], value: Any) -> str:
    def literal(item: Any) -> str:
        if isinstance(item, list):
            return "{" + ",".join(map(literal, item)) + "}"
        return "NULL" if item is None else '"' + re.sub(r'(["\\])', r"\\\1", write(item)) + '"'

    return literal(value) if isinstance(value, list) else str(value)
