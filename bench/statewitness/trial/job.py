"""A planned trial."""

from collections.abc import Callable
from dataclasses import dataclass

from statewitness.checks.judge.judge import Judge
from statewitness.core.record import Slot
from statewitness.customers.customer import Customer
from statewitness.language.model_reader import ModelReader
from statewitness.models.reply_cache import ReplyCache
from statewitness.scenario.faults import FaultRule
from statewitness.scenario.scenario import Scenario
from statewitness.trial.agent import Agent
from statewitness.trial.session import Limits
from statewitness.trial.toolbox import Toolbox


@dataclass(frozen=True)
class Job:
    scenario: Scenario
    agent: Agent
    customer: Callable[[], Customer]
    trial: int = 0
    max_calls: int | None = None
    faults: tuple[FaultRule, ...] = ()
    """All of them: the scenario's own, those of the run, and the sweep's."""
    reply_cache: ReplyCache | None = None
    phrasing: str = "plain"
    toolbox: Toolbox | None = None
    """By default, all the domain's tools."""
    judge: Judge | None = None
    pool: tuple[str, ...] = ()
    """The phrasings that its own is drawn from. Empty if the user fixed it."""
    reader: ModelReader | None = None
    """None if the rules read."""

    @property
    def planned_phrasing(self) -> str:
        """Trials that draw their phrasings are filed together, under the first."""
        return self.pool[0] if self.pool else self.phrasing

    @property
    def tools(self) -> Toolbox:
        return self.toolbox or Toolbox.of(self.scenario)

    @property
    def swept(self) -> bool:
        return any(rule.swept for rule in self.faults)

    @property
    def limits(self) -> Limits:
        steps = self.scenario.file.steps
        return Limits(steps.max_calls if self.max_calls is None else self.max_calls, steps.max_turns)

    @property
    def variant(self) -> str:
        parts = [self.planned_phrasing]
        if self.swept:
            parts += [str(rule) for rule in self.faults if rule.swept]
            parts += [f"without {rule}" for rule in self.scenario.faults if rule not in self.faults]
        return " + ".join(parts)

    @property
    def slot(self) -> Slot:
        return (self.agent.name, self.scenario.id, self.variant, self.trial)
