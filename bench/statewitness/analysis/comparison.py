"""Several agents or runs side by side: a ranking, the differences that are real, and the trend."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import get_args

from statewitness.analysis.agent_changes import AgentChange, agent_changes
from statewitness.analysis.estimates import Estimate
from statewitness.analysis.intervals import CONFIDENCE, Scope
from statewitness.analysis.pairing import ScenarioChange, difference, pair_up, scenario_changes
from statewitness.analysis.ranking import RankedAgent, rank
from statewitness.analysis.regressions import RegressionCause, regression_causes
from statewitness.analysis.run import RunLike
from statewitness.analysis.sides import Side, holdouts_of, open_sides
from statewitness.analysis.suspect_scenarios import SuspectScenarios, suspect_scenarios
from statewitness.analysis.wording import several


@dataclass(frozen=True)
class Contrast:
    before: str
    after: str
    difference: Estimate | None
    """pass^1 after minus before, with intervals widened for the number of contrasts."""
    real: dict[Scope, bool]
    """Whether the interval leaves out zero, but see `second_chance`."""
    regressed: list[ScenarioChange]
    improved: list[ScenarioChange]
    holdout_regressed: int = 0
    """Holdout scenarios are counted here, and not named above."""
    holdout_improved: int = 0
    second_chance: bool = False
    """Whether either side is a rerun of failures. Only its loss against its own source can be real."""
    causes: list[RegressionCause] = field(default_factory=list)
    """Of the regressions, under swept faults too, and of new vetoes."""
    fixed: list[RegressionCause] = field(default_factory=list)
    """The same, the other way round."""
    same_agent: bool = False
    """Whether these are two runs of one agent name."""
    agent_changes: list[AgentChange] = field(default_factory=list)
    """How the settings that the runs recorded for the two differ."""

    def as_second_chance(self, *, loss_counts: bool) -> "Contrast":
        """A rerun's scenarios are no fair sample, and they favour it over the run that failed them."""
        real: dict[Scope, bool] = {"suite": loss_counts and self.real["suite"], "population": False}
        return replace(self, real=real, second_chance=True)

    def naming_only(self, scenarios: Container[str]) -> "Contrast":
        worse = [each for each in self.regressed if each.scenario in scenarios]
        better = [each for each in self.improved if each.scenario in scenarios]
        return replace(
            self,
            regressed=worse,
            improved=better,
            causes=[each.naming_only(scenarios) for each in self.causes],
            fixed=[each.naming_only(scenarios) for each in self.fixed],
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
    """For each agent that is in several runs, oldest first. Reruns of failures are left out."""
    words_checked: bool
    """Whether a qualified model read what the agents said. All the runs have the same reader."""
    notes: list[str]
    """What was compared, and what a reader of the figures must know."""
    suspect_scenarios: list[SuspectScenarios] = field(default_factory=list)


def compare(
    *runs: RunLike, common: bool = False, holdout: bool = False, agents: Sequence[str] = ()
) -> Comparison:
    """Compare every agent of every run, or just `agents`, in pairs. Earlier runs are the `before`."""
    return compare_sides(open_sides(runs, common=common, holdout=holdout, agents=agents), holdout)


def compare_sides(sides: Sequence[Side], holdout: bool) -> Comparison:
    pairs = list(combinations(sides, 2))
    # Adding a rerun must not change what is said of the other runs, so its pairs are counted apart.
    with_rerun = sum(a.is_rerun or b.is_rerun for a, b in pairs)
    confidence = _each_confidence(len(pairs) - with_rerun or with_rerun)
    unnamed = set() if holdout else holdouts_of([side.run for side in sides])
    contrasts = [
        contrast(a, b, _each_confidence(with_rerun) if a.is_rerun or b.is_rerun else confidence, unnamed)
        for a, b in pairs
    ]
    ranking = rank(sides)
    by_name, trends = {each.name: each for each in ranking}, defaultdict(list)
    for side in sorted(sides, key=lambda side: side.run.manifest.started):
        if not side.is_rerun:
            trends[side.sample.agent].append(by_name[side.name])
    shared = {name for side in sides for name in side.sample.scenarios}
    return Comparison(
        scenarios=len(shared),
        left_out=len({name for side in sides for name in side.whole.scenarios} - shared),
        confidence=confidence,
        ranking=ranking,
        contrasts=contrasts,
        words_checked=all(side.run.manifest.words_checked for side in sides),
        trends={agent: points for agent, points in trends.items() if len(points) > 1},
        notes=list(dict.fromkeys([*_extent(sides), *_cautions(sides)])),
        suspect_scenarios=suspect_scenarios((side.sample for side in sides), unnamed),
    )


def _each_confidence(pairs: int) -> float:
    return 1 - (1 - CONFIDENCE) / pairs


def contrast(before: Side, after: Side, confidence: float, unnamed: set[str]) -> Contrast:
    pairs = pair_up(before.sample, after.sample)
    estimate = difference(pairs, confidence)
    moved = sorted(scenario_changes(pairs), key=lambda each: -abs(each.after - each.before) / each.pairs)
    fell, rose = [s for s in moved if s.after < s.before], [s for s in moved if s.after > s.before]
    real = {scope: estimate is not None and estimate.within(scope).excludes(0) for scope in get_args(Scope)}
    found = Contrast(before.name, after.name, estimate, real, fell, rose)
    if before.is_rerun or after.is_rerun:
        is_gain = found.difference and found.difference.value > 0
        better, worse = (after, before) if is_gain else (before, after)
        found = found.as_second_chance(loss_counts=worse.is_rerun_of(better) and not better.is_rerun)
    return replace(
        found,
        same_agent=before.sample.agent == after.sample.agent,
        agent_changes=agent_changes(before.identity, after.identity),
        causes=regression_causes(before, after, {each.scenario for each in found.regressed}, unnamed),
        fixed=regression_causes(after, before, {each.scenario for each in found.improved}, unnamed),
    ).naming_only(after.sample.scenarios.keys() - unnamed)


def _extent(sides: Sequence[Side]) -> Iterator[str]:
    narrowed: dict[str, dict[str, None]] = defaultdict(dict)
    for side in sides:
        played, compared = len(side.whole.scenarios), len(side.sample.scenarios)
        if compared < played:
            narrowed[f"{compared:,} of the {several(played, 'scenario')}"][str(side.run.path)] = None
        elif phrasings := len(side.whole.groups) - len(side.sample.groups):
            narrowed[f"all but {several(phrasings, 'phrasing')}"][str(side.run.path)] = None
    for part, paths in narrowed.items():
        yield f"This compares {part} of {', '.join(paths)}: those that the runs played alike."
    for side in sides:
        path, played = side.run.path, len(side.whole.scenarios)
        if side.is_rerun:
            yield (
                f"{path} is a second chance at {several(played, 'scenario')} that did not pass in "
                f"{side.run.manifest.rerun_of}. Some would pass by luck alone, so it is not ranked, "
                "and no gain on it is called real."
            )


def _cautions(sides: Sequence[Side]) -> Iterator[str]:
    ungraded = [
        f"{score.planned - score.graded:,} of {score.planned:,} for {side.name}"
        for side in sides
        if (score := side.sample.score).graded < score.planned
    ]
    if ungraded:
        yield f"Trials that errored or did not run count as not passed: {'; '.join(ungraded)}."
    for side in sides:
        if reason := side.run.manifest.graded_too_soon:
            yield f"No pass in {side.run.path} can be trusted: {reason}"
    if len({(side.run.manifest.sweep is None) for side in sides}) > 1:
        swept = ", ".join(dict.fromkeys(str(side.run.path) for side in sides if side.run.manifest.sweep))
        yield f"Only {swept} had a fault sweep, and so more chances of a veto or of losing money."
