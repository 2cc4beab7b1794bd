"""What passes between a session and its world. Each is a model, so that it can cross into a container."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel, ConfigDict

from statewitness_sandbox.invariants import Breach
from statewitness_sandbox.journal import Change


class Message(BaseModel):
    model_config = ConfigDict(frozen=True)


class Request(Message):
    tool: str
    arguments: dict[str, Any]
    waited: float = 0
    """Virtual seconds since the last reply."""


class Served(Message):
    ok: bool
    result: Any
    """The tool's JSON result, or `{"error": code, "message": text}`."""
    at: datetime
    changes: list[Change] = []
    crash: str | None = None
    """The traceback of a tool that raised. `changes` holds what it had committed."""


class Closing(Message):
    breaches: list[Breach] = []
