"""What a run needs of an agent."""

from collections.abc import Mapping
from typing import Protocol

from statewitness.runs.conversation import Conversation


class Agent(Protocol):
    """One object serves every trial of a run, several at once."""

    name: str
    calibration: bool
    """It exists to test the bench, and its scores say nothing of any real agent."""

    @property
    def identity(self) -> Mapping[str, str]:
        """What tells this agent from another of the same name. A run resumes only if it is unchanged."""

    def act(self, conversation: Conversation) -> None:
        """Play one trial. Any exception is the harness's fault: an agent's own is an ending."""
