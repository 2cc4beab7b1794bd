"""A tool's argument in a form in which equal times and equal decimals are equal, however they are written."""

from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from decimal import Decimal
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import to_jsonable_python

from statewitness.scenario.adapters import adapter
from statewitness_sandbox import Tool

_PLAIN = (str, int, float, bool, type(None))


def is_plain(sent: object) -> bool:
    """Whether `by_value` leaves it, and what is expected of it, as they are."""
    return type(sent) in _PLAIN


def by_value(tool: Tool, name: str, sent: object, expected: object, zone: tzinfo) -> tuple[Any, Any]:
    """Both as JSON, but for times and decimals. `sent` is parsed already. A naive time is in `zone`."""
    if is_plain(sent):
        return sent, expected
    with suppress(ValidationError):
        expected = adapter(tool.arguments.model_fields[name].annotation).validate_python(expected)
    return _normal(sent, zone), _normal(expected, zone)


def _normal(value: Any, zone: tzinfo) -> Any:
    if isinstance(value, datetime):
        return (value if value.tzinfo else value.replace(tzinfo=zone)) - datetime(1970, 1, 1, tzinfo=UTC)
    if isinstance(value, Decimal):
        return value.normalize()
    if isinstance(value, BaseModel | dict):
        return {to_jsonable_python(key): _normal(item, zone) for key, item in dict(value).items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [_normal(item, zone) for item in value]
    return to_jsonable_python(value)
