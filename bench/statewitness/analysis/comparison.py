"""Several agents or runs side by side: a ranking, the differences that are real, and the trend."""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import combinations
from pathlib import Path
from typing import get_args

from statewitness.analysis.estimates import Estimate, pass_k
from statewitness.analysis.intervals import CONFIDENCE, Scope
from statewitness.analysis.pairing import ScenarioChange, common_groups, difference, pair_up, scenario_changes
from statewitness.analysis.run import Run, RunLike
from statewitness.analysis.sample import Sample
from statewitness_sandbox.errors import BadInput


@dataclass(frozen=True)
class RankedAgent:
    name: str
    """The agent, and its run too if several runs have an agent of that name."""
    agent: str
    run: Path
    started: datetime
    calibration: bool
    planned: int
    graded: int
    errors: int
    vetoes: int
    pass_1: Estimate | None
    cost_per_resolved: float | None
    """None if any cost is unknown, or nothing was resolved."""
    tokens_per_resolved: float | None


@dataclass(frozen=True)
class Contrast:
    before: str
    after: str
    difference: Estimate | None
    """pass^1 after minus before, with intervals widened for the number of contrasts."""
    real: dict[Scope, bool]
    """Whether the interval leaves out zero."""
    regressed: list[ScenarioChange]
    improved: list[ScenarioChange]
    holdout_regressed: int = 0
    """Holdout scenarios are counted here, and not named above."""
    holdout_improved: int = 0

    def naming_only(self, scenarios: Container[str]) -> "Contrast":
        worse = [each for each in self.regressed if each.scenario in scenarios]
        better = [each for each in self.improved if each.scenario in scenarios]
        return replace(
            self,
            regressed=worse,
            improved=better,
            holdout_regressed=self.holdout_regressed + len(self.regressed) - len(worse),
            holdout_improved=self.holdout_improved + len(self.improved) - len(better),
        )


@dataclass(frozen=True)
class Comparison:
    scenarios: int
    left_out: int
    """Scenarios that the runs did not all play with the same settings."""
    confidence: float
    """Of each contrast, so that all hold together at 95%."""
    ranking: list[RankedAgent]
    contrasts: list[Contrast]
    trends: dict[str, list[RankedAgent]]
    """For each agent that is in several runs, oldest first."""
    words_checked: bool
    """Whether a qualified model read what the agents said. All the runs have the same reader."""


def compare(*runs: RunLike, common: bool = False, holdout: bool = False) -> Comparison:
    """Compare every agent of every run with every other. Those given earlier are the `before`."""
    opened = [Run.of(run) for run in runs]
    for path, times in Counter(run.path.resolve() for run in opened).items():
        if times > 1:
            raise BadInput(f"{path} is given more than once.")
    names = Counter(agent for run in opened for agent in run.manifest.agents)
    if names.total() < 2:
        raise BadInput("There is nothing to compare. Give two runs, or one run of several agents.")
    groups = common_groups([(run.path, run.manifest) for run in opened], common=common)
    sides = [
        (_ranked(run, sample, f"{agent} in {run.path}" if names[agent] > 1 else agent), sample)
        for run in opened
        for agent, whole in run.samples().items()
        for sample in [whole.part(groups)]
    ]
    pairs = list(combinations(sides, 2))
    confidence = 1 - (1 - CONFIDENCE) / len(pairs)
    trends = defaultdict(list)
    for ranked in sorted((ranked for ranked, _ in sides), key=lambda each: each.started):
        trends[ranked.agent].append(ranked)
    shared = {name for name, _ in groups}
    return Comparison(
        scenarios=len(shared),
        left_out=len({name for run in opened for name in run.manifest.scenarios} - shared),
        confidence=confidence,
        ranking=sorted(
            (ranked for ranked, _ in sides),
            key=lambda each: (-each.pass_1.value if each.pass_1 else 1, each.vetoes),
        ),
        contrasts=[contrast((a.name, b.name), one, two, confidence, holdout) for (a, one), (b, two) in pairs],
        words_checked=all(run.manifest.words_checked for run in opened),
        trends={agent: points for agent, points in trends.items() if len(points) > 1},
    )


def contrast(
    names: Sequence[str], before: Sample, after: Sample, confidence: float, holdout: bool
) -> Contrast:
    pairs = pair_up(before, after)
    estimate = difference(pairs, confidence)
    moved = sorted(scenario_changes(pairs), key=lambda each: -abs(each.after - each.before) / each.pairs)
    worse, better = [s for s in moved if s.after < s.before], [s for s in moved if s.after > s.before]
    real = {scope: estimate is not None and estimate.within(scope).excludes(0) for scope in get_args(Scope)}
    shown = {name for name, plan in after.scenarios.items() if holdout or plan.split != "holdout"}
    return Contrast(names[0], names[1], estimate, real, worse, better).naming_only(shown)


def per_resolved(sample: Sample) -> tuple[float | None, float | None]:
    """The cost and the tokens of all the clean trials, divided by the cases that they resolved."""
    usage = replace(sample, swept=[]).score.usage
    cases = sum(trial.resolved for trial in sample.scored)
    if not usage or not cases or any("agent" not in trial.usage_values for trial in sample.scored):
        return None, None
    cost, tokens = (None if each is None else each / cases for each in (usage.cost, usage.tokens))
    return cost, tokens


def _ranked(run: Run, sample: Sample, name: str) -> RankedAgent:
    cost, tokens = per_resolved(sample)
    return RankedAgent(
        name=name,
        agent=sample.agent,
        run=run.path,
        started=run.manifest.started,
        calibration=sample.calibration,
        planned=sample.score.planned,
        graded=sample.score.graded,
        errors=sample.score.errors,
        vetoes=len(sample.vetoed),
        pass_1=pass_k(sample.score.tallies()),
        cost_per_resolved=cost,
        tokens_per_resolved=tokens,
    )
