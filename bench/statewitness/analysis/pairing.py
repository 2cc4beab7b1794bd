"""Two agents on the same worlds, trial against trial."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from statewitness.analysis.estimates import Estimate
from statewitness.analysis.intervals import CONFIDENCE, Interval, Scope, lower_difference
from statewitness.analysis.sample import Group, Sample, counts, is_graded, passed
from statewitness.store.manifest import Manifest
from statewitness_sandbox.errors import BadInput

Pair = tuple[bool | None, bool | None]
"""Whether the trial passed before, and after. None if it errored or was not run."""
Pairs = Mapping[str, Sequence[Sequence[Pair]]]
"""By scenario, then phrasing."""

_MOST_DIFFERENCES = 6


def common_groups(runs: Sequence[tuple[Path, Manifest]], *, common: bool) -> list[Group]:
    """What the runs played alike. Unless `common` is asked for, that must be everything."""
    (first_path, first), *others = runs
    groups = [(name, each) for name, plan in first.scenarios.items() for each in plan.phrasings]
    for other_path, other in others:
        found = list(first.mismatches(other))
        spoilt = {(each.scenario, each.phrasing) for each in found}
        groups = [group for group in groups if spoilt.isdisjoint([(None, None), (group[0], None), group])]
        if found and not (common and groups):
            lines = list(dict.fromkeys(each.text for each in found))
            more = len(lines) - _MOST_DIFFERENCES
            lines = lines[:_MOST_DIFFERENCES] + [f"and {more} more"] * (more > 0)
            advice = "Add --common to compare what they share." if groups else "They share no part."
            raise BadInput(
                f"{first_path} and {other_path} were not run on the same worlds. {advice}"
                + "".join(f"\n  {line}" for line in lines)
            )
    return groups


def pair_up(before: Sample, after: Sample) -> Pairs:
    """By trial number, which decides when faults strike. Trials that only one side has are left out."""
    pairs = defaultdict(list)
    for group, entries in before.groups.items():
        found = [
            (passed(a) if a and is_graded(a) else None, passed(b) if b and is_graded(b) else None)
            for a, b in zip(entries, after.groups[group], strict=False)
            if counts(a) and counts(b)
        ]
        if found:
            pairs[group[0]].append(found)
    return dict(pairs)


def _moves(pairs: Pairs, scope: Scope, before: bool, after: bool) -> tuple[float, float]:
    """The shares gained and lost, taking an unknown trial on each side as given."""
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


def interval(pairs: Pairs, scope: Scope, confidence: float = CONFIDENCE, grown: float = 1) -> Interval:
    """For after less before. Each end takes unknown trials the way that moves it outwards."""
    each = min(len(groups) * len(group) for groups in pairs.values() for group in groups)
    size = len(pairs) * (each if scope == "suite" else 1) * grown
    gains, losses = _moves(pairs, scope, before=False, after=True)
    low = lower_difference(*_moves(pairs, scope, before=True, after=False), size, confidence)
    high = -lower_difference(losses, gains, size, confidence)
    if scope == "population":
        # Sampling scenarios as well can only add doubt.
        inner = interval(pairs, "suite", confidence, grown)
        low, high = min(low, inner.low), max(high, inner.high)
    return Interval(low, high, scope, size)


def difference(pairs: Pairs, confidence: float = CONFIDENCE) -> Estimate | None:
    """pass^1 after, less pass^1 before."""
    if not pairs:
        return None
    every = [pair for groups in pairs.values() for group in groups for pair in group]
    value, best = (_moves(pairs, "suite", before=False, after=lenient) for lenient in (False, True))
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
class Shift:
    """A scenario that passed more or less often, of the pairs in which both trials were graded."""

    scenario: str
    before: int
    after: int
    pairs: int


def shifts(pairs: Pairs) -> Iterator[Shift]:
    for name, groups in pairs.items():
        graded = [pair for group in groups for pair in group if None not in pair]
        before, after = (sum(bool(pair[side]) for pair in graded) for side in (0, 1))
        if before != after:
            yield Shift(name, before, after, len(graded))
