"""The protocol between the host and a container: one frame for each request, and one for its reply."""

import json
import struct
from collections.abc import Callable
from enum import IntEnum
from functools import cache
from typing import NamedTuple, TypeVar

from pydantic import BaseModel, TypeAdapter
from pydantic_core import to_jsonable_python

DOMAIN_FOLDER = "/opt/statewitness/domain"
"""Where the Dockerfile puts a user's own code."""

_HEADER = struct.Struct(">BII")
_adapter = cache(TypeAdapter)

Parsed = TypeVar("Parsed")


class FrameType(IntEnum):
    DATABASE = 1
    """The starting rows of one world. Those of world 0 serve any world that is sent none."""
    OPEN = 2
    EXECUTE = 3
    BREACHES = 4
    CLOSE = 5
    DONE = 6
    """The reply. A container also sends one when it has started."""
    FAILED = 7
    """The reply to a request that raised. Its body is the traceback."""


class Frame(NamedTuple):
    kind: FrameType
    world: int = 0
    body: bytes = b""

    def pack(self) -> bytes:
        return _HEADER.pack(self.kind, self.world, len(self.body)) + self.body


def read_frame(read_exactly: Callable[[int], bytes]) -> Frame:
    kind, world, length = _HEADER.unpack(read_exactly(_HEADER.size))
    return Frame(FrameType(kind), world, read_exactly(length))


def encode(value: object) -> bytes:
    # pydantic's own JSON refuses lone surrogates and turns NaN into null, so the sandboxes would disagree.
    return json.dumps(value, default=_jsonable, separators=(",", ":")).encode()


def decode(kind: type[Parsed], body: bytes) -> Parsed:
    return _adapter(kind).validate_python(json.loads(body))  # type: ignore[arg-type, no-any-return]


def _jsonable(value: object) -> object:
    return value.model_dump() if isinstance(value, BaseModel) else to_jsonable_python(value)
