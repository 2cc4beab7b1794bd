"""Making any value from an agent safe for SQLite, JSON readers and consoles."""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from pydantic_core import to_jsonable_python

MAX_DEPTH = 32


def storable_text(text: str) -> str:
    """The same text, with lone surrogates as visible escapes."""
    return text.encode(errors="backslashreplace").decode()


def storable(value: object, depth: int = 0) -> Any:
    """A JSON copy. What JSON readers cannot hold, such as NaN or an integer past 64 bits, becomes text."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        return storable_text(value)
    if isinstance(value, int):
        bits = value.bit_length()
        return int(value) if bits < 64 else str(value) if bits < 10_000 else f"(an integer of {bits} bits)"
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else str(value)
    if depth >= MAX_DEPTH:
        raise RecursionError(f"nested more than {MAX_DEPTH} deep")
    if isinstance(value, Mapping):
        return {storable_text(str(key)): storable(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [storable(item, depth + 1) for item in value]
    if isinstance(value, Iterator):  # it may never end
        return storable_text(repr(value))
    return storable(to_jsonable_python(value, bytes_mode="hex", fallback=repr), depth + 1)


def leaves(value: object, *kinds: type, keys: bool = False) -> list[Any]:
    """The values of these kinds anywhere in a JSON value; with `keys`, its objects' keys too."""
    waiting, found = [value], []
    for item in waiting:
        if type(item) in kinds:
            found.append(item)
        if isinstance(item, dict):
            waiting += item if keys else ()
            waiting += item.values()
        elif isinstance(item, list):
            waiting += item
    return found


def map_leaves(value: object, convert: Callable[[Any], object]) -> Any:
    """A copy of a JSON value, with everything but its objects, lists and keys converted."""
    if isinstance(value, dict):
        return {key: map_leaves(item, convert) for key, item in value.items()}
    if isinstance(value, list):
        return [map_leaves(item, convert) for item in value]
    return convert(value)
