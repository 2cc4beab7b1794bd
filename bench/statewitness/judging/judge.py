"""What a trial needs of a judge."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

from statewitness.checks.finding import NotChecked, Result
from statewitness.history import History, Record
from statewitness.judging.items import items_for
from statewitness.options import Options
from statewitness.scenario.scenario import Scenario
from statewitness.usage import Usage
from statewitness_sandbox.errors import BadInput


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
    if options.judge is None:
        return None
    # It builds on the types above.
    from statewitness.judging.model_judge import ModelJudge
    from statewitness.models.specs import find_model

    if (model := find_model(options.judge, options)) is None:
        raise BadInput(
            f"--judge {options.judge!r} is not a model. "
            "Give one such as openai:MODEL, or a model's name from the config file."
        )
    return ModelJudge(model)


def opinion_of(judge: Judge | None, scenario: Scenario, history: History) -> Opinion:
    # After a replay diverges, the agent's words are about results that it was not shown here.
    if judge is None or history.ending.is_error or history.diverged_at is not None:
        return Opinion([NotChecked(check=item.check) for item in items_for(scenario, history)], [], None)
    return judge.consider(scenario, history)
