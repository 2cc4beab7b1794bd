"""Pairing two agents' trials of the same scenarios, and the difference in pass^1."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from statewitness.analysis.estimates import Estimate
from statewitness.analysis.intervals import CONFIDENCE, Interval, Scope, lower_difference
from statewitness.analysis.sample import Sample
from statewitness.analysis.summary import Group, TrialSummary
from statewitness.store.folder import list_differences
from statewitness.store.manifest import Manifest
from statewitness_sandbox.errors import BadInput

Pair = tuple[bool | None, bool | None]
"""Whether the trial passed before, and after. None if it errored or was not run."""
Pairs = Mapping[str, Sequence[Sequence[Pair]]]
"""By scenario, then phrasing."""
TrialPair = tuple[TrialSummary | None, TrialSummary | None]
TrialKey = tuple[str, str, int, int, str]
"""Scenario, variant, number, draw and phrasing: what two agents' trials share if they met the same case."""

_HOLDOUT_DIFFERS = "a holdout scenario differs (--holdout names it)"


def common_groups(
    runs: Sequence[tuple[Path, Manifest]],
    *,
    common: bool,
    partial: bool = False,
    unnamed: Container[str | None] = (),
) -> list[Group]:
    """The groups that all the runs played with the same settings. Without `common`, that must be all.

    With `partial`, a run may also lack scenarios, so long as one of the runs has them all.
    A refusal does not name the scenarios in `unnamed`.
    """
    (first_path, first), *others = runs
    groups = [(name, each) for name, plan in first.scenarios.items() for each in plan.phrasings]
    names = [set(manifest.scenarios) for _, manifest in runs]
    every = set.union(*names)
    skipped = every - set.intersection(*names) if partial and every in names else set()
    for other_path, other in others:
        _require_same_reader((first_path, first), (other_path, other))
        found = list(first.mismatches(other))
        affected = {(each.scenario, each.phrasing) for each in found}
        groups = [group for group in groups if affected.isdisjoint([(None, None), (group[0], None), group])]
        found = [each for each in found if not (groups and (each.harmless or each.scenario in skipped))]
        if found and not (common and groups):
            advice = "Add --common to compare what they share." if groups else "They share no part."
            listed = list_differences(
                _HOLDOUT_DIFFERS
                if each.scenario in unnamed and str(each.scenario) in each.text
                else each.text
                for each in found
            )
            raise BadInput(f"{first_path} and {other_path} were not run on the same worlds. {advice}{listed}")
    return groups


def _require_same_reader(one: tuple[Path, Manifest], other: tuple[Path, Manifest]) -> None:
    """A better reader fails more trials, which would be taken for a worse agent."""
    # The run to read again is the one that the rules read, or else the earlier.
    (old_path, old), (new_path, new) = sorted([one, other], key=lambda run: run[1].words_checked)
    if old.read_by != new.read_by:
        raise BadInput(
            f"{old_path} was read by {old.read_by}, and {new_path} by {new.read_by}, so their verdicts "
            f"cannot be compared. Give both one reader: statewitness regrade {old_path} --reader SPEC"
        )


def trial_key(trial: TrialSummary) -> TrialKey:
    return *trial.slot[1:], trial.draw, trial.phrasing


def paired_trials(before: Sample, after: Sample) -> Iterator[tuple[Group, list[TrialPair]]]:
    """By trial number, which decides when faults strike. Left out: unequal draws, and one side's extras."""
    for group, trials in before.groups.items():
        found = [
            (a, b)
            for a, b in zip(trials, after.groups.get(group, ()), strict=False)
            if not (a and a.excused) and not (b and b.excused) and not _drawn_apart(a, b)
        ]
        if found:
            yield group, found


def pair_up(before: Sample, after: Sample) -> Pairs:
    pairs = defaultdict(list)
    for (scenario, _), found in paired_trials(before, after):
        pairs[scenario].append([(_passed(a), _passed(b)) for a, b in found])
    return dict(pairs)


def _passed(trial: TrialSummary | None) -> bool | None:
    return trial.passed if trial and trial.graded else None


def unpaired(before: Sample, after: Sample) -> int:
    """How many trials have no pair because the other side's trial of that number had another draw."""
    sides = (zip(trials, after.groups[group], strict=False) for group, trials in before.groups.items())
    return sum(_drawn_apart(a, b) for side in sides for a, b in side)


def _drawn_apart(one: TrialSummary | None, other: TrialSummary | None) -> bool:
    return bool(one and other and (one.draw, one.phrasing) != (other.draw, other.phrasing))


def _gained_and_lost(pairs: Pairs, scope: Scope, before: bool, after: bool) -> tuple[float, float]:
    """The shares of pairs that improved and that regressed. Ungraded trials count as `before` or `after`."""
    gains, losses = [], []
    for groups in pairs.values():
        gain = loss = 0.0
        for group in groups:
            steps = [(after if b is None else b) - (before if a is None else a) for a, b in group]
            gain += steps.count(1) / len(steps)
            loss += steps.count(-1) / len(steps)
        gain, loss = gain / len(groups), loss / len(groups)
        netted = min(gain, loss) if scope == "population" else 0  # there, a scenario is one observation
        gains.append(gain - netted)
        losses.append(loss - netted)
    return fmean(gains), fmean(losses)


def interval(pairs: Pairs, scope: Scope, confidence: float = CONFIDENCE, growth: float = 1) -> Interval:
    """For after minus before. At each end, ungraded trials count in the way that widens the interval."""
    each = min(len(groups) * len(group) for groups in pairs.values() for group in groups)
    size = len(pairs) * (each if scope == "suite" else 1) * growth
    gains, losses = _gained_and_lost(pairs, scope, before=False, after=True)
    low = lower_difference(*_gained_and_lost(pairs, scope, before=True, after=False), size, confidence)
    high = -lower_difference(losses, gains, size, confidence)
    if scope == "population":
        # Sampling scenarios as well can only widen the interval.
        inner = interval(pairs, "suite", confidence, growth)
        low, high = min(low, inner.low), max(high, inner.high)
    return Interval(low, high, scope, size)


def difference(pairs: Pairs, confidence: float = CONFIDENCE) -> Estimate | None:
    """pass^1 after, minus pass^1 before."""
    if not pairs:
        return None
    every = [pair for groups in pairs.values() for group in groups for pair in group]
    value, best = (_gained_and_lost(pairs, "suite", before=False, after=lenient) for lenient in (False, True))
    return Estimate(
        value=value[0] - value[1],
        best=best[0] - best[1],
        suite=interval(pairs, "suite", confidence),
        population=interval(pairs, "population", confidence),
        n=len(every),
        scenarios=len(pairs),
        unknown=sum(None in pair for pair in every),
    )


@dataclass(frozen=True)
class ScenarioChange:
    """A scenario that passed more or less often, of the pairs in which both trials were graded."""

    scenario: str
    before: int
    after: int
    pairs: int


def scenario_changes(pairs: Pairs) -> Iterator[ScenarioChange]:
    for name, groups in pairs.items():
        graded = [pair for group in groups for pair in group if None not in pair]
        before, after = (sum(bool(pair[side]) for pair in graded) for side in (0, 1))
        if before != after:
            yield ScenarioChange(name, before, after, len(graded))
