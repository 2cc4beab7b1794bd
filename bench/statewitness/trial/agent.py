"""What a trial needs of an agent."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from types import MappingProxyType

from statewitness.core.config import Prices
from statewitness.core.record import Trial
from statewitness.scenario.scenario import Scenario
from statewitness.trial.session import TrialSession
from statewitness.trial.toolbox import Toolbox


@dataclass(frozen=True)
class Preflight:
    """What an agent may check before its first trial."""

    toolboxes: Sequence[Toolbox]
    play_probe: Callable[[], Trial]
    """Plays the agent in a trial in which nothing can be changed."""


class Agent:
    """An `Adapter` or a `CalibrationAgent`. One object serves every trial of a run, several at once."""

    name: str
    identity: Mapping[str, str] = MappingProxyType({})
    """What distinguishes this agent from another of the same name. A run resumes only if it is unchanged."""
    opaque = False
    """True if we cannot see its code, so that only a `version` in its identity shows that it has changed."""
    confined = False
    """True if its network reaches nothing but its trial's gateway and named model endpoints."""
    spec: str | None = None
    """The text from which another process can make the same agent."""
    runs_in_workers = False
    """True if its trials may be played in other processes, because it keeps no state between them."""
    is_a_model = False
    """True if it waits only for model requests that we send."""
    prices: Prices | None = None
    """Of its model, if the user gave them."""
    never_waits = False
    """True if it is CPU-bound, so that playing more of its trials at once gains nothing."""
    own_words = True
    """False if it only says the scenario's words. Then a failure is never put down to the rules."""
    is_scored = True
    """False if its trials only test a scenario, so that an imported benchmark need not score them."""

    @property
    def calibration(self) -> bool:
        return isinstance(self, CalibrationAgent)

    def prepare(self, preflight: Preflight) -> AbstractContextManager[object]:
        """Set up before its first trial, and clean up after its last. May raise `BadInput`."""
        return nullcontext()


class Adapter(Agent, ABC):
    """Connects an agent under test. It gets a session, and never the scenario."""

    @abstractmethod
    def act(self, session: TrialSession) -> None:
        """Play one trial. Report the agent's own failure with `session.end`: an exception counts as ours."""


class CalibrationAgent(Agent, ABC):
    """Tests the bench itself. It may read the solution, so its scores say nothing of any real agent."""

    own_words = False

    @abstractmethod
    def act(self, session: TrialSession, scenario: Scenario) -> None: ...
