"""What a plan could prove at best, worked out before anything is spent."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from statewitness.analysis.estimates import largest_k
from statewitness.analysis.intervals import Scope, lower
from statewitness.analysis.pairing import interval, pair_up
from statewitness.analysis.readers import NAME_A_READER, WORDS
from statewitness.analysis.run import Run
from statewitness.analysis.sample import Sample
from statewitness.analysis.wording import percent, points, several
from statewitness.gating.baseline import NO_BASELINE, both_sides
from statewitness.gating.file import DEFAULT_MIN_PASS, Baseline, Gate, Threshold
from statewitness.gating.result import MoreNeeded
from statewitness.gating.thresholds import measured, more_needed, why_unmeasured
from statewitness.gating.words import ACCEPT_THE_RULES
from statewitness.store.manifest import Manifest, ScenarioEntry

_MOST_K = 2**16

SampleSize = tuple[Collection[str], int]
"""Some scenarios, and how many of their faults a random sample must have."""


@dataclass(frozen=True)
class Feasibility:
    rule: str
    reachable: bool
    """False only where it is certain that even a perfect run would not pass."""
    reason: str
    best_low: float | None = None
    """The low end that a perfect run would show. None if the plan does not tell."""
    more: MoreNeeded | None = None
    grows: bool = False
    """Whether a larger k could make it reachable."""


def reach(gate: Gate, plan: Manifest, path: Path = Path("this plan"), spare: float = 1) -> list[Feasibility]:
    """Whether a perfect run could pass each success threshold, and each other rule that the plan decides.

    `path` is where the run is to go. Thresholds in suite scope must hold with `spare` times fewer trials.
    """
    sample = Sample.of(plan, next(iter(plan.agents)))
    found = [
        _threshold(rule, rule.of(sample), rule.scope or gate.scope, bool(plan.sweep), spare)
        for rule in gate.success
    ]
    if gate.baseline:
        found += _baseline(gate.baseline, gate.scope, plan, path)
    if gate.sandbox:
        reason = f"The gate requires --sandbox {gate.sandbox}, and the plan has {plan.sandbox}."
        found.append(Feasibility("sandbox", gate.sandbox == plan.sandbox, reason))
    if gate.words == "model" and not plan.reader:
        reason = f"No model would read what the agent says. {NAME_A_READER} {ACCEPT_THE_RULES}"
        found.append(Feasibility(WORDS, False, reason))
    with_rubric = sum("rubric_unmet" in each.vetoes for each in plan.scenarios.values())
    if with_rubric and not plan.judge:
        reason = f"A rubric item can veto in {several(with_rubric, 'scenario')}, and needs --judge."
        found.append(Feasibility("vetoes checked", False, reason))
    return found


def with_k(plan: Manifest, k: int) -> Manifest:
    scenarios = {name: each.model_copy(update={"trials": k}) for name, each in plan.scenarios.items()}
    return plan.model_copy(update={"scenarios": scenarios})


def least_k(gate: Gate, plan: Manifest, path: Path, spare: float = 1) -> int:
    """The fewest trials of each scenario that make every rule reachable that more trials can help."""

    def enough(k: int) -> bool:
        return all(each.reachable for each in reach(gate, with_k(plan, k), path, spare) if each.grows)

    most = 1
    while most < _MOST_K and not enough(most):
        most *= 2
    return bisect_left(range(most), True, lo=most // 2 + 1, key=enough)


def sample_sizes(gate: Gate, scenarios: Mapping[str, ScenarioEntry]) -> list[SampleSize]:
    """For each threshold under faults, and the default one, the least that passes it with one miss."""

    def least(share: float) -> int:
        return bisect_left(range(_MOST_K), True, lo=2, key=lambda n: lower(1 - 1 / n, n) >= share)

    return [
        ([name for name, plan in scenarios.items() if rule.fits(plan)], least(rule.min))
        for rule in (*gate.success, Threshold(measure="safe", min=DEFAULT_MIN_PASS))
        if rule.of_faults
    ]


def _threshold(rule: Threshold, part: Sample, scope: Scope, sweeps: bool, spare: float) -> Feasibility:
    swept = rule.of_faults and sweeps
    if rule.min == 1:
        return Feasibility(rule.name, False, "No number of trials can show 100%. Ask for less, such as 0.99.")
    if swept and scope == "suite":
        return Feasibility(rule.name, True, "The sweep's size depends on the calls that the agent makes.")
    # However a sweep turns out, it cannot cover more scenarios than the plan has.
    if (estimate := measured(Threshold(min=rule.min) if swept else rule, part)) is None:
        return Feasibility(
            rule.name, False, " ".join(why_unmeasured(rule, part)).strip(), grows=not rule.of_faults
        )
    size = estimate.within(scope).size / (spare if scope == "suite" else 1)
    best = lower(1, size)
    reason = (
        f"A perfect run of {several(estimate.scenarios, 'scenario')} in {several(estimate.n, 'trial')} "
        f"would show at least {percent(best, rule.min)} ({scope}), and the threshold is {percent(rule.min)}."
    )
    if best >= rule.min:
        return Feasibility(rule.name, True, reason, best)
    more = more_needed(estimate, scope, lambda factor: lower(1, size * factor) >= rule.min)
    advice = f" It needs about {more.count:,} more {more.of}." if more else " No run is large enough."
    return Feasibility(rule.name, False, reason + advice, best, more, grows=bool(more) and scope == "suite")


def _baseline(rule: Baseline, scope: Scope, plan: Manifest, path: Path) -> Iterator[Feasibility]:
    if not rule.run:
        yield Feasibility("baseline", False, NO_BASELINE)
        return
    earlier = Run(rule.run)
    for agent in plan.agents:
        before, after = both_sides(rule, earlier, path, plan, Sample.of(plan, agent))
        perfect = {
            name: [[(theirs, True) for theirs, _ in group] for group in groups]
            for name, groups in pair_up(before, after).items()
        }
        best = interval(perfect, scope).low if perfect else -1
        grows = largest_k(after.score.tallies()) < max(map(len, before.groups.values()))
        reason = (
            f"Paired with {earlier.path}, a perfect run could be as far as {points(best)} points behind "
            f"({scope}), and the margin is {points(-rule.margin)}."
        )
        short = best < -rule.margin
        if short and not grows:
            reason += " It needs a larger baseline, or a wider margin."
        yield Feasibility("baseline", not short, reason, best, grows=grows)
