"""The interface between a trial and its customer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from statewitness.core.acts import Act
from statewitness.core.history import Consent, CustomerCall, Prompter
from statewitness.language.model_reader import ModelReader
from statewitness.models.requests import ModelRequests


@dataclass(frozen=True)
class ToolUse:
    """A call that the customer is about to make."""

    tool: str
    arguments: dict[str, Any]
    prompted_by: Prompter | None = None


@dataclass(frozen=True)
class Turn:
    text: str = ""
    acts: list[Act] = field(default_factory=list)
    leaves: bool = False
    heard: list[Act] = field(default_factory=list)
    """What it took the agent's message to mean."""
    uses: Sequence[ToolUse] = ()
    resume: Callable[[list[CustomerCall]], "Turn"] | None = None
    """If the turn is not over: given what came of `uses`, the rest of it. May raise `NoReply`."""


class Customer(Protocol):
    """One trial's customer."""

    name: str
    ends_trial: bool
    """Whether the trial is over once this customer leaves. If not, the agent may finish its work."""

    @property
    def consent(self) -> Consent: ...

    def open(self, requests: ModelRequests, reader: ModelReader | None) -> str:
        """Its first message. `reader` hears the agent for it from now on. May raise `NoReply`."""

    def reply(self, text: str, requests: ModelRequests) -> Turn:
        """May raise `NoReply`, which makes the trial an error."""
