"""Why one agent did worse than another on the same trials."""

import shlex
from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from itertools import chain

from statewitness.analysis.pairing import paired_trials, trial_key
from statewitness.analysis.sample import Sample
from statewitness.analysis.sides import Side
from statewitness.analysis.summary import TrialSummary
from statewitness.core.codes import title_of
from statewitness.core.record import Slot, Trial


@dataclass(frozen=True)
class Example:
    trial: Slot
    message: str
    """Of its worst finding."""
    command: str
    """Prints its conversation."""


@dataclass(frozen=True)
class RegressionCause:
    """The trials that went worse and share their worst finding."""

    code: str
    title: str
    veto: bool
    count: int
    swept: int
    """Those of the trials that had a swept fault."""
    scenarios: list[str]
    holdout_scenarios: int
    """These are counted, and not named."""
    example: Example | None
    """None if all are holdouts."""

    def naming_only(self, scenarios: Container[str]) -> "RegressionCause":
        names = [name for name in self.scenarios if name in scenarios]
        hidden = self.holdout_scenarios + len(self.scenarios) - len(names)
        example = self.example if self.example and self.example.trial[1] in scenarios else None
        return replace(self, scenarios=names, holdout_scenarios=hidden, example=example)


def regression_causes(
    better: Side, worse: Side, scenarios: Container[str], unnamed: Container[str]
) -> list[RegressionCause]:
    """Vetoes come first, and then the commonest."""
    groups: dict[tuple[bool, str], list[TrialSummary]] = defaultdict(list)
    for trial in _went_worse(better.sample, worse.sample, scenarios):
        groups[bool(trial.vetoes), trial.failure].append(trial)
    causes = []
    for (veto, code), trials in groups.items():
        shown = [trial for trial in trials if trial.scenario not in unnamed]
        names = list(dict.fromkeys(trial.scenario for trial in shown))
        hidden = len({trial.scenario for trial in trials}) - len(names)
        example = _example(worse, shown[0]) if shown else None
        swept = sum(trial.swept for trial in trials)
        causes.append(RegressionCause(code, title_of(code), veto, len(trials), swept, names, hidden, example))
    return sorted(causes, key=lambda cause: (not cause.veto, -cause.count, cause.code))


def _went_worse(better: Sample, worse: Sample, scenarios: Container[str]) -> Iterator[TrialSummary]:
    """Any new veto, and the new failures in `scenarios` or under a swept fault that both met."""
    swept = {trial_key(trial): trial for trial in better.swept}
    clean = (pair for _, pairs in paired_trials(better, worse) for pair in pairs)
    for good, bad in chain(clean, ((swept.get(trial_key(trial)), trial) for trial in worse.swept)):
        if good and good.graded and bad and bad.verdict == "fail":
            is_new = good.passed and not good.excused and (bad.swept or bad.scenario in scenarios)
            if is_new or (bad.vetoes and not good.vetoes):
                yield bad


def _example(side: Side, trial: TrialSummary) -> Example:
    [record] = side.run.folder.read_at([trial.offset], Trial.model_validate_json)
    agent, scenario, _, number = trial.slot
    words = ["statewitness", "show", str(side.run.path), scenario, "--agent", agent, "--trial", str(number)]
    if trial.swept or len(side.sample.scenarios[scenario].phrasings) > 1:
        words += ["--variant", record.played_variant]
    return Example(trial.slot, record.findings[0].message if record.findings else "", shlex.join(words))
