"""What a trial needs of a judge."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

from statewitness.checks.finding import NotChecked, Result
from statewitness.history import History, Record
from statewitness.options import Options
from statewitness.scenario.scenario import Scenario
from statewitness.usage import Usage


class Ruling(Record):
    """The judge's answer on one item."""

    item: str
    met: bool
    certain: bool
    reason: str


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


def make_judge(options: Options) -> Judge | None:
    return None


def opinion_of(judge: Judge | None, scenario: Scenario, history: History) -> Opinion:
    if judge is None or history.ending.is_error:
        return Opinion([NotChecked(check="rubric")] * bool(scenario.rubric), [], None)
    return judge.consider(scenario, history)
