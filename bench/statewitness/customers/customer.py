"""What a conversation needs of a customer."""

from dataclasses import dataclass, field
from typing import Protocol

from statewitness.history import Act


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

    def reply(self, text: str) -> Turn: ...
