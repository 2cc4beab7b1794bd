"""Several agents or runs side by side: a ranking, the differences that are real, and the trend."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import combinations
from pathlib import Path

from statewitness.analysis.estimates import Estimate, pass_k
from statewitness.analysis.intervals import CONFIDENCE, Scope
from statewitness.analysis.pairing import Shift, common_groups, difference, pair_up, shifts
from statewitness.analysis.run import Run, RunLike
from statewitness.analysis.sample import Sample, resolved
from statewitness.store.entry import used
from statewitness_sandbox.errors import BadInput


@dataclass(frozen=True)
class Standing:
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
    """pass^1 after, less before, with intervals widened for the number of contrasts."""
    real: dict[Scope, bool]
    """Whether the interval leaves out zero."""
    regressed: list[Shift]
    improved: list[Shift]
    holdout_regressed: int
    """Scenarios that are counted and not named."""
    holdout_improved: int


@dataclass(frozen=True)
class Comparison:
    scenarios: int
    left_out: int
    """Scenarios that not every run played alike."""
    confidence: float
    """Of each contrast, so that all hold together at 95%."""
    ranking: list[Standing]
    contrasts: list[Contrast]
    trends: dict[str, list[Standing]]
    """For each agent that is in several runs, oldest first."""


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
        (_standing(run, sample, agent + f" in {run.path}" * (names[agent] > 1)), sample)
        for run in opened
        for agent, whole in run.samples().items()
        for sample in [whole.part(groups)]
    ]
    duels = list(combinations(sides, 2))
    confidence = 1 - (1 - CONFIDENCE) / len(duels)
    trends = defaultdict(list)
    for standing in sorted((standing for standing, _ in sides), key=lambda each: each.started):
        trends[standing.agent].append(standing)
    shared = {name for name, _ in groups}
    return Comparison(
        scenarios=len(shared),
        left_out=len({name for run in opened for name in run.manifest.scenarios} - shared),
        confidence=confidence,
        ranking=sorted(
            (standing for standing, _ in sides),
            key=lambda each: (-each.pass_1.value if each.pass_1 else 1, each.vetoes),
        ),
        contrasts=[contrast((a.name, b.name), one, two, confidence, holdout) for (a, one), (b, two) in duels],
        trends={agent: points for agent, points in trends.items() if len(points) > 1},
    )


def contrast(
    names: Sequence[str], before: Sample, after: Sample, confidence: float, holdout: bool
) -> Contrast:
    pairs = pair_up(before, after)
    gap = difference(pairs, confidence)
    moved = sorted(shifts(pairs), key=lambda shift: -abs(shift.after - shift.before) / shift.pairs)
    hidden = {name for name, plan in after.scenarios.items() if plan.split == "holdout" and not holdout}
    worse, better = [s for s in moved if s.after < s.before], [s for s in moved if s.after > s.before]
    scopes: tuple[Scope, ...] = ("suite", "population")
    return Contrast(
        before=names[0],
        after=names[1],
        difference=gap,
        real={s: gap is not None and not gap.within(s).low <= 0 <= gap.within(s).high for s in scopes},
        regressed=[shift for shift in worse if shift.scenario not in hidden],
        improved=[shift for shift in better if shift.scenario not in hidden],
        holdout_regressed=sum(shift.scenario in hidden for shift in worse),
        holdout_improved=sum(shift.scenario in hidden for shift in better),
    )


def per_resolved(sample: Sample) -> tuple[float | None, float | None]:
    """The cost and the tokens of all the clean trials, over the cases that they resolved."""
    usage = used((entry for _, entry in sample.clean), "agent")
    cases = sum(resolved(entry) for _, entry in sample.judged)
    if not usage or not cases or any("agent" not in entry.spending for _, entry in sample.judged):
        return None, None
    cost, tokens = (None if each is None else each / cases for each in (usage.cost, usage.tokens))
    return cost, tokens


def _standing(run: Run, sample: Sample, name: str) -> Standing:
    cost, tokens = per_resolved(sample)
    return Standing(
        name=name,
        agent=sample.agent,
        run=run.path,
        started=run.manifest.started,
        calibration=run.manifest.agents[sample.agent].calibration,
        planned=sample.planned,
        graded=sample.graded,
        errors=sample.errors,
        vetoes=sum(bool(entry.vetoes) for entry in sample.entries),
        pass_1=pass_k(sample.tallies()),
        cost_per_resolved=cost,
        tokens_per_resolved=tokens,
    )
