"""What a trial needs of a judge."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

from statewitness.checks.judge.items import items_for
from statewitness.core.finding import NotChecked, Result
from statewitness.core.history import History
from statewitness.core.record import Ruling
from statewitness.core.usage import Usage
from statewitness.scenario.scenario import Scenario


@dataclass(frozen=True)
class Opinion:
    results: list[Result]
    rulings: list[Ruling]
    usage: Usage | None
    failure: str | None = None
    """Why an item got no ruling. It makes the trial an error, unless the rules have failed it."""
    halts: bool = False


class Judge(Protocol):
    @property
    def identity(self) -> Mapping[str, str]: ...

    def consider(self, scenario: Scenario, history: History) -> Opinion: ...


def opinion_of(judge: Judge | None, scenario: Scenario, history: History) -> Opinion:
    # After a replay diverges, the agent's words are about results that it was not shown here.
    if judge is None or history.ending.is_error or history.diverged_at is not None:
        return Opinion([NotChecked(check=item.check) for item in items_for(scenario, history)], [], None)
    return judge.consider(scenario, history)
