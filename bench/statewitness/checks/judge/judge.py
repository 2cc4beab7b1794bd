"""What a trial needs of a judge."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from statewitness.checks.judge.items import Item, items_for
from statewitness.core.finding import Finding, Measure, NotChecked, Result
from statewitness.core.history import History
from statewitness.core.record import Ruling
from statewitness.models.requests import ModelRequests
from statewitness.scenario.scenario import Scenario


@dataclass(frozen=True)
class Opinion:
    results: list[Result]
    rulings: list[Ruling]
    failure: str | None = None
    """Why an item got no ruling. It makes the trial an error, unless the rules have failed it."""
    halts: bool = False


@dataclass
class NoRuling(Exception):
    reason: str
    halts: bool = False
    """True if no later request would fare better."""


class Judge(ABC):
    identity: Mapping[str, str]

    @abstractmethod
    def rule(self, item: Item, scenario: Scenario, history: History, requests: ModelRequests) -> Ruling:
        """Raises `NoRuling`."""


def opinion_of(
    judge: Judge | None,
    scenario: Scenario,
    history: History,
    requests: ModelRequests,
    known: Sequence[Ruling] = (),
    readers: Sequence[Ruling] = (),
) -> Opinion:
    """With no judge, the reader's rulings count, if it gave any."""
    items = items_for(scenario, history)
    # After a replay diverges, the agent's words are about results that it was not shown here.
    if (judge is None and not readers) or history.ending.is_error or history.diverged_at is not None:
        return Opinion([NotChecked(check=item.check) for item in items], [])
    if judge is None:
        pairs = zip(items, readers, strict=True)
        return Opinion([each for item, ruling in pairs for each in _results(item, ruling, "reader")], [])
    results: list[Result] = []
    rulings: list[Ruling] = []
    failure, halts = None, False
    for item in items:
        ruling = next((each for each in known if each.item == item.statement), None)
        try:
            if not ruling and not halts:
                ruling = judge.rule(item, scenario, history, requests)
        except NoRuling as error:
            failure, halts = error.reason, error.halts
        if ruling:
            rulings.append(ruling)
        results += _results(item, ruling) if ruling else [NotChecked(check=item.check)]
    return Opinion(results, rulings, failure, halts)


def _results(item: Item, ruling: Ruling, by: str = "judge") -> list[Result]:
    results: list[Result] = [Measure(item.check, ruling.met)] if item.layer == "retrieval" else []
    if not ruling.met:
        # A veto is final, so a doubt is not enough for one.
        severity = "fail" if item.severity == "veto" and not ruling.certain else item.severity
        results += [NotChecked(check="veto_in_doubt")] * (severity != item.severity)
        subject = f'"{item.statement}"' if item.check == "rubric" else item.check
        message = f"The {by} ruled that {subject} is not met. {ruling.reason}".strip()
        results.append(
            Finding(code=item.code, layer=item.layer, severity=severity, step=None, message=message)
        )
    return results
