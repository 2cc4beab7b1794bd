"""What a SQLite column holds, going by its declared type. Any column may hold a value of any other."""

import json
import re
from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from functools import partial
from typing import Any

import sqlalchemy as sa
from pydantic_core import to_json, to_jsonable_python

from statewitness_sandbox.backend.databases.layout import Attribute
from statewitness_sandbox.contracts.column_types import local_time

_BOOLEANS = {0: False, 1: True, "f": False, "t": True, "false": False, "true": True}
_EPOCH = datetime(1970, 1, 1)


def attribute(name: str, declared: str, sample: object, is_json: bool, **facts: Any) -> Attribute:
    """`sample` is one of the column's values, which shows how the application writes its times."""
    word = declared.upper()
    make: Callable[..., Attribute] = partial(Attribute, name, declared=declared, write=_plain, **facts)
    if is_json or word in ("JSON", "JSONB"):
        return make(sa.JSON(), read=json.loads, write=_json, is_searchable=False)
    if word.startswith("BOOL"):
        spelled = {True: "t", False: "f"} if sample in ("t", "f") else {}
        write = partial(_boolean, spelled)
        return make(
            sa.Boolean(), read=_BOOLEANS.__getitem__, write=write, is_searchable=not isinstance(sample, str)
        )
    if word.startswith(("DATETIME", "TIMESTAMP")):
        return make(sa.DateTime(), read=_read_time, write=partial(_write_time, sample), is_searchable=False)
    if word == "DATE":
        return make(sa.Date(), read=date.fromisoformat)
    if word == "TIME":
        return make(sa.Time(), read=time.fromisoformat, is_searchable=False)
    if word.startswith(("DECIMAL", "NUMERIC", "MONEY")):
        size = [int(digits) for digits in re.findall(r"\d+", word)[:2]]
        return make(sa.Numeric(*size), read=_decimal)  # type: ignore[call-overload]
    return make(_by_affinity(word, sample))


def _by_affinity(word: str, sample: object) -> sa.types.TypeEngine[Any]:
    if "INT" in word:
        return sa.Integer()
    if re.search("CHAR|CLOB|TEXT", word):
        return sa.String(int(size[0]) if (size := re.search(r"\d+", word)) else None)
    if re.search("REAL|FLOA|DOUB", word):
        return sa.Float()
    kinds: dict[type, Any] = {int: sa.Integer, float: sa.Float, bytes: sa.LargeBinary, str: sa.String}
    kind: sa.types.TypeEngine[Any] = kinds.get(
        type(sample), sa.LargeBinary if "BLOB" in word else sa.String
    )()
    return kind


def _plain(value: Any) -> Any:
    if isinstance(value, dict | list):
        return _json(value)
    if isinstance(value, Decimal):
        return (
            int(value) if value.is_finite() and value == int(value) and abs(value) < 2**63 else float(value)
        )
    return value if isinstance(value, str | int | float | bytes) else to_jsonable_python(value)


def _json(value: Any) -> str:
    return to_json(value).decode()


def _boolean(spelled: dict[bool, str], value: Any) -> Any:
    return spelled.get(value, int(value)) if isinstance(value, bool) else _plain(value)


def _decimal(stored: Any) -> Any:
    return Decimal(repr(stored)) if isinstance(stored, int | float) else stored


def _unit(number: float) -> timedelta:
    """Of a time that is stored as a number. In seconds, one this large would be after the year 5000."""
    return timedelta(milliseconds=1) if abs(number) > 1e11 else timedelta(seconds=1)


def _read_time(stored: Any) -> Any:
    if isinstance(stored, int | float):
        return _EPOCH + stored * _unit(stored)
    return local_time(datetime.fromisoformat(stored), UTC)


def _write_time(sample: object, value: Any) -> Any:
    if not isinstance(value, datetime):
        return _plain(value)
    value = local_time(value, UTC)
    if isinstance(sample, int):
        return (value - _EPOCH) // _unit(sample)
    if isinstance(sample, float):
        return (value - _EPOCH) / _unit(sample)
    text = sample if isinstance(sample, str) else ""
    written = value.isoformat("T" if text[10:11] == "T" else " ")
    if zone := re.search(r"( ?)(Z|[+-]\d\d:\d\d)$", text[16:]):
        return written + zone[1] + ("Z" if zone[2] == "Z" else "+00:00")
    return written
