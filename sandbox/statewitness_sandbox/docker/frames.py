"""What the host and a container say to each other: one frame asks, and one frame answers."""

import json
import struct
from collections.abc import Callable
from datetime import datetime
from enum import IntEnum
from typing import NamedTuple, TypeVar

from pydantic_core import to_jsonable_python

from statewitness_sandbox.contracts.change import Breach
from statewitness_sandbox.contracts.messages import Control, Message, Request

DOMAIN_FOLDER = "/opt/statewitness/domain"
"""Where the Dockerfile puts a user's own code."""

_HEADER = struct.Struct(">BII")

Parsed = TypeVar("Parsed", bound=Message)


class FrameType(IntEnum):
    DATABASE = 1
    OPEN = 2
    EXECUTE = 3
    BREACHES = 4
    CLOSE = 5
    DONE = 6
    """The answer. A container also sends one unasked, when it is ready."""
    FAILED = 7
    """The answer is a traceback."""


class Opening(Message):
    seed: int


class Executing(Message):
    request: Request
    at: datetime
    control: Control | None


class Checking(Message):
    now: datetime


class Checked(Message):
    breaches: list[Breach]


class Frame(NamedTuple):
    kind: FrameType
    world: int = 0
    body: bytes = b""

    def pack(self) -> bytes:
        return _HEADER.pack(self.kind, self.world, len(self.body)) + self.body


def read_frame(read_exactly: Callable[[int], bytes]) -> Frame:
    kind, world, length = _HEADER.unpack(read_exactly(_HEADER.size))
    return Frame(FrameType(kind), world, read_exactly(length))


def encode(message: Message) -> bytes:
    # pydantic's own JSON refuses lone surrogates and turns NaN into null, so the sandboxes would disagree.
    return json.dumps(message.model_dump(), default=to_jsonable_python, separators=(",", ":")).encode()


def decode(model: type[Parsed], body: bytes) -> Parsed:
    return model.model_validate(json.loads(body))
