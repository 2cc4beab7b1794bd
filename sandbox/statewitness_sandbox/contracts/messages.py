"""Requests to a world and their answers. Each is a model, so that it can cross into a container."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from statewitness_sandbox.contracts.change import Change
from statewitness_sandbox.contracts.http import RawRequest, RawResponse

FORBIDDEN_SQL = "forbidden_sql"
"""The error for SQL in a call's own arguments that would change more than rows."""
Actor = Literal["agent", "customer", "world"]
"""Who makes a request. Each has tools of their own, which the others cannot call."""


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Answer(_Frozen):
    ok: bool
    result: Any
    """The tool's JSON result, or `{"error": code, "message": text}`."""
    raw: RawResponse | None = Field(default=None, exclude=True, repr=False)
    """What a real application sent. It may hold credentials, so no record keeps it."""

    @classmethod
    def error(cls, code: str, message: str, **more: object) -> "Answer":
        return cls(ok=False, result={"error": code, "message": message, **more})


class Request(_Frozen):
    tool: str
    arguments: dict[str, Any]
    actor: Actor = "agent"
    raw: RawRequest | None = Field(default=None, exclude=True, repr=False)
    """What the agent's own client sent, which a real application gets instead of the arguments."""


OutsideAction = Literal["refuse", "drop"]
"""An outside service fails a request and its retries, or carries one out and drops the connection."""


class OutsideFault(_Frozen):
    service: str
    action: OutsideAction


class Control(_Frozen):
    """How an effect fault asks a world to treat a request. Only a world with that `Capability` gets one."""

    dry_run: bool = False
    """Undo it afterwards. Needs `effects`, as do the next two."""
    effect_counts: dict[str, int] = {}
    """How often an effect happens, where that is not once."""
    answer_to_repeats: Answer | None = None
    """The answer to any repeat of the request under its idempotency key."""
    from_start: bool = False
    """Answer from the starting rows. Needs `snapshot`."""
    outside: OutsideFault | None = None
    """For one of the domain's `outside_services`. The request then lasts until the application is at rest."""


class Execution(Answer):
    """What a world did with a request."""

    at: datetime
    """The virtual time at which it finished."""
    changes: list[Change] = []
    effects: list[str] = []
    """The named effects that the tool reached."""
    missed: list[Change] = []
    """The requests that an outside fault refused for good."""
    made_good: bool = False
    """The application met an outside fault with a retry, which worked and did nothing twice."""
    crash: str | None = None
    """The traceback of a tool that raised. `changes` holds what it had committed."""

    @property
    def answer(self) -> Answer:
        return Answer(ok=self.ok, result=self.result, raw=self.raw)


class Reward(_Frozen):
    """What another benchmark makes of a trial, by its own rules. It has no bearing on our verdict."""

    value: float | None
    failed: list[str] = []
    """The parts of it that the trial did not meet."""
    left_out: list[str] = []
    """The parts that could not be worked out, and count as met."""
    problem: str | None = None
    """Why there is no value."""


class Fault(_Frozen):
    kind: str
    effect: str | None = None
    """The effect that is lost or doubled."""
    seconds: float | None = None
    """The retry-after, or the delay."""
    text: str | None = None
    """The instructions to plant."""


class FiredFault(_Frozen):
    """A fault that fired, and what the service really did."""

    fault: Fault
    actual: Answer | None = None
    """What it would have answered. None if the request had not reached it."""
    lost: str | None = None
    """The effect that did not happen."""
    missed: list[Change] = []
    """What the lost effect would have changed."""
    postponed: bool = False
    """True if the write has yet to be committed."""
    outside: bool = Field(default=False, exclude_if=lambda outside: not outside)
    """It struck a real application's request to an outside service, and the agent saw the real answer."""
    lacking: str | None = Field(default=None, exclude_if=lambda lacking: not lacking)
    """The safeguard that the application then turned out to lack."""
