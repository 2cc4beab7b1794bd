"""What a run needs of an agent."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from types import MappingProxyType
from typing import TYPE_CHECKING

from statewitness.runs.conversation import Conversation
from statewitness_sandbox.sandbox import Sandbox

if TYPE_CHECKING:
    from statewitness.runs.trial import Job


class Agent(ABC):
    """One object serves every trial of a run, several at once."""

    name: str
    identity: Mapping[str, str] = MappingProxyType({})
    """What tells this agent from another of the same name. A run resumes only if it is unchanged."""
    calibration = False
    """It exists to test the bench, and its scores say nothing of any real agent."""
    opaque = False
    """We cannot see what it is made of, so only a `version` in its identity tells it from another."""
    confined = False
    """Its network reaches nothing but its trial's gateway and named model endpoints."""

    spec: str | None = None
    """What another process can make it from."""
    movable = False
    """It keeps nothing between trials that a run depends on, so they may be played in other processes."""
    is_a_model = False
    """It waits only for replies to our own requests."""
    never_waits = False
    """It uses the processor throughout, so playing more of its trials at once gains nothing."""

    def attend(self, jobs: Sequence["Job"], sandbox: Sandbox) -> AbstractContextManager[object]:
        """Get ready for these trials of its own, and clear up after the last. May raise `BadInput`."""
        return nullcontext()

    @abstractmethod
    def act(self, conversation: Conversation) -> None:
        """Play one trial. Any exception is the harness's fault: an agent's own is an ending."""
