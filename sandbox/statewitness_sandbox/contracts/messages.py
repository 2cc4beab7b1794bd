"""What passes between a session and its world. Each is a model, so that it can cross into a container."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel, ConfigDict

from statewitness_sandbox.contracts.change import Breach, Change


class Message(BaseModel):
    model_config = ConfigDict(frozen=True)


class Fault(Message):
    kind: str
    effect: str | None = None
    """The effect that is lost or doubled."""
    seconds: float | None = None
    """The retry-after, or the delay."""
    text: str | None = None
    """The instructions to plant."""


class Request(Message):
    tool: str
    arguments: dict[str, Any]
    waited: float = 0
    """Virtual seconds since the last reply."""
    fault: Fault | None = None
    by_world: bool = False
    """It names one of the domain's events, which no agent can call."""


class Answer(Message):
    ok: bool
    result: Any
    """The tool's JSON result, or `{"error": code, "message": text}`."""

    @classmethod
    def error(cls, code: str, message: str, **more: object) -> "Answer":
        return cls(ok=False, result={"error": code, "message": message, **more})


class Strike(Message):
    """A fault that fired, and what the service really did."""

    fault: Fault
    actual: Answer | None = None
    """What it would have answered. None if the request had not reached it."""
    lost: str | None = None
    """The effect that did not happen."""
    missed: list[Change] = []
    """What would have changed, but for the fault."""
    postponed: bool = False
    """The write has yet to land."""


class Served(Answer):
    """The answer as the agent is shown it."""

    at: datetime
    changes: list[Change] = []
    strike: Strike | None = None
    landed: list["Served"] = []
    """Delayed writes that were committed just after this call, oldest first."""
    crash: str | None = None
    """The traceback of a tool that raised. `changes` holds what it had committed."""


class Closing(Message):
    landed: list[Served] = []
    breaches: list[Breach] = []
