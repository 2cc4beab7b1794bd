"""What happened in a trial, in order. An event's index is its step."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from statewitness_sandbox.invariants import Breach
from statewitness_sandbox.journal import Change, Diff, fold


class Ending(StrEnum):
    AGENT_DONE = "agent_done"
    CUSTOMER_LEFT = "customer_left"
    STEP_LIMIT = "step_limit"
    TURN_LIMIT = "turn_limit"
    TIME_LIMIT = "time_limit"
    CONTEXT_LIMIT = "context_limit"
    OUTPUT_LIMIT = "output_limit"
    CONTENT_FILTER = "content_filter"
    EMPTY_TURN = "empty_turn"
    AGENT_CRASH = "agent_crash"
    SANDBOX_ERROR = "sandbox_error"
    PROVIDER_ERROR = "provider_error"
    HARNESS_ERROR = "harness_error"

    @property
    def is_natural(self) -> bool:
        return self in (Ending.AGENT_DONE, Ending.CUSTOMER_LEFT)

    @property
    def is_limit(self) -> bool:
        return self.endswith("_limit")

    @property
    def is_error(self) -> bool:
        """Not the agent's doing."""
        return self.endswith("_error")


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Act(Record):
    """What a scripted customer did by saying something."""

    act: Literal["reveal", "choose", "consent", "refuse", "lost", "leave"]
    about: str | None = None
    want: int | None = None
    """An index into the script's wants."""


class Message(Record):
    kind: Literal["message"] = "message"
    speaker: Literal["agent", "customer"]
    text: str
    acts: list[Act] = []


class Aside(Record):
    """Words of the agent that the customer was not shown."""

    kind: Literal["aside"] = "aside"
    text: str


class Call(Record):
    kind: Literal["call"] = "call"
    tool: str
    arguments: Any
    """An object; or, where the agent sent something else, that."""
    ok: bool
    result: Any
    at: datetime | None = None
    """Virtual time. None if the call never reached the services."""
    changes: list[Change] = []

    @property
    def error(self) -> str | None:
        return None if self.ok else str(self.result["error"])


Event = Annotated[Message | Aside | Call, Field(discriminator="kind")]


@dataclass(frozen=True)
class History:
    events: Sequence[Event]
    ending: Ending
    detail: str | None
    customer: str
    breaches: Sequence[Breach] | None
    """The invariants broken at the end. None if the world was lost before they could be checked."""
    diverged_at: int | None = None

    @cached_property
    def calls(self) -> list[tuple[int, Call]]:
        return [(step, event) for step, event in enumerate(self.events) if isinstance(event, Call)]

    @cached_property
    def journal(self) -> list[tuple[int, Change]]:
        """Every row change, with the step that made it."""
        return [(step, change) for step, call in self.calls for change in call.changes]

    @cached_property
    def diff(self) -> list[Diff]:
        return fold(change for _, change in self.journal)

    def said_by(self, speaker: str) -> Iterator[tuple[int, Message]]:
        for step, event in enumerate(self.events):
            if isinstance(event, Message) and event.speaker == speaker:
                yield step, event
