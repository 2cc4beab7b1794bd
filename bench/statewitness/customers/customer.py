"""The interface between a trial and its customer."""

from dataclasses import dataclass, field
from typing import Protocol

from statewitness.core.acts import Act
from statewitness.core.history import Consent
from statewitness.models.requests import ModelRequests


@dataclass(frozen=True)
class Turn:
    text: str = ""
    acts: list[Act] = field(default_factory=list)
    leaves: bool = False


class Customer(Protocol):
    """One trial's customer."""

    name: str
    opening: str
    ends_trial: bool
    """Whether the trial is over once this customer leaves. If not, the agent may finish its work."""

    @property
    def consent(self) -> Consent: ...

    def reply(self, text: str, requests: ModelRequests) -> Turn:
        """May raise `NoReply`, which makes the trial an error."""
