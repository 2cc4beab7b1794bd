"""The interface between a trial and its customer."""

from dataclasses import dataclass, field
from typing import Protocol

from statewitness.core.history import Act, Consent
from statewitness.core.usage import Usage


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

    @property
    def usage(self) -> Usage | None:
        """What its model has used, if it has one."""

    def reply(self, text: str) -> Turn:
        """May raise `NoReply`, which makes the trial an error."""
