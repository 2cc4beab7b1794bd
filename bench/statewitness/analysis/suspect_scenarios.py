"""Scenarios that every real agent fails in the same way, which may be the scenario's fault."""

from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass

from statewitness.analysis.run import Run
from statewitness.analysis.sample import Sample


@dataclass(frozen=True)
class SuspectScenarios:
    code: str
    """The worst finding of every clean trial."""
    scenarios: list[str]
    holdout_scenarios: int
    """These are counted, and not named."""


def suspect_scenarios(samples: Iterable[Sample], unnamed: Container[str]) -> list[SuspectScenarios]:
    """It takes two agents of different names, and no real agent that did otherwise."""
    agents: dict[str, set[str]] = defaultdict(set)
    causes: dict[str, set[str | None]] = defaultdict(set)
    for sample in (each for each in samples if not each.calibration):
        for (name, _), trials in sample.groups.items():
            agents[name].add(sample.agent)
            causes[name] |= {each.failure if each and each.verdict == "fail" else None for each in trials}
    by_code = defaultdict(list)
    for name, codes in causes.items():
        if len(agents[name]) > 1 and len(codes) == 1 and (code := codes.pop()):
            by_code[code].append(name)
    return [
        SuspectScenarios(code, [n for n in names if n not in unnamed], sum(n in unnamed for n in names))
        for code, names in by_code.items()
    ]


def suspects_in(run: Run) -> list[SuspectScenarios]:
    """The trials are loaded only if the totals leave room for one."""
    real = [score for score in run.totals if not score.calibration]
    passed = {name for score in real for (name, _), counts in score.groups.items() if counts.passed}
    if len(real) < 2 or passed >= run.manifest.scenarios.keys():
        return []
    return suspect_scenarios(run.samples().values(), run.manifest.holdouts)
