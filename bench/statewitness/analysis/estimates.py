"""pass^k, pass@k and plain rates, each with its sample size and an interval in both scopes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from math import comb, fsum
from typing import NamedTuple

from statewitness.analysis.intervals import Interval, Scope, lower, upper


class Tally(NamedTuple):
    """The trials of one phrasing of one scenario."""

    successes: int
    trials: int
    unknown: int = 0
    """Those of them that errored or were not run."""


Tallies = Mapping[str, Sequence[Tally]]
"""For each scenario, a tally for each phrasing."""


@dataclass(frozen=True)
class Estimate:
    """Unknown trials count against `value` and the low ends, and in favour of `best` and the high ends."""

    value: float
    low: float = field(init=False)
    high: float = field(init=False)
    scope: Scope = field(init=False)
    """Of `low` and `high`."""
    best: float
    suite: Interval
    population: Interval
    n: int
    """Trials; in a comparison, pairs of trials."""
    scenarios: int
    unknown: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "low", self.suite.low)
        object.__setattr__(self, "high", self.suite.high)
        object.__setattr__(self, "scope", self.suite.scope)

    def within(self, scope: Scope) -> Interval:
        return self.suite if scope == "suite" else self.population


def all_of_k(successes: int, trials: int, k: int) -> float:
    """The unbiased estimate of the chance that k trials all succeed. It needs at least k trials."""
    return comb(successes, k) / comb(trials, k)


def any_of_k(successes: int, trials: int, k: int) -> float:
    return 1 - all_of_k(trials - successes, trials, k)


Estimator = Callable[[int, int, int], float]


def largest_k(tallies: Tallies) -> int:
    return min((tally.trials for each in tallies.values() for tally in each), default=0)


def _shares(tallies: Tallies, weights: Mapping[str, float] | None) -> list[tuple[float, float, Tally]]:
    """Each tally, after its scenario's share of the whole and its own."""
    weight = {name: weights[name] if weights else 1 for name in tallies}
    whole = fsum(weight.values())
    return [
        (weight[name] / whole, weight[name] / whole / len(each), tally)
        for name, each in tallies.items()
        for tally in each
    ]


def _mean(shares: list[tuple[float, float, Tally]], k: int, estimator: Estimator, lenient: bool) -> float:
    # Dividing by the sum of the shares keeps a perfect score at exactly 1.
    scores = (share * estimator(t.successes + t.unknown * lenient, t.trials, k) for _, share, t in shares)
    return fsum(scores) / fsum(share for _, share, _ in shares)


def pass_k_value(tallies: Tallies, k: int) -> float | None:
    return _mean(_shares(tallies, None), k, all_of_k, False) if k <= largest_k(tallies) else None


def pass_k(
    tallies: Tallies, k: int = 1, estimator: Estimator = all_of_k, weights: Mapping[str, float] | None = None
) -> Estimate | None:
    """Averaged over phrasings, then scenarios. None if any has fewer than k trials."""
    if k > largest_k(tallies):
        return None
    shares = _shares(tallies, weights)
    # A sample is worth only as much as its heaviest observation allows, since every failure may hide there.
    return _estimate(
        _mean(shares, k, estimator, False),
        _mean(shares, k, estimator, True),
        suite=min(tally.trials // k / share for _, share, tally in shares),
        population=min(1 / share for share, _, _ in shares),
        n=sum(tally.trials for _, _, tally in shares),
        scenarios=len(tallies),
        unknown=sum(tally.unknown for _, _, tally in shares),
    )


def rate(marks: Mapping[str, Sequence[float | None]], unplaced: int = 0) -> Estimate | None:
    """The mean over trials of marks from 0 to 1, given by scenario. None is an unknown mark.

    `unplaced` trials are unknown too, and so is their scenario.
    """
    if not (sizes := [len(each) for each in marks.values() if each]):
        return None
    known = [mark for each in marks.values() for mark in each if mark is not None]
    n = sum(sizes) + unplaced
    unknown, total = n - len(known), fsum(known)
    return _estimate(total / n, (total + unknown) / n, n, sum(sizes) / max(sizes), n, len(sizes), unknown)


def _estimate(
    value: float, best: float, suite: float, population: float, n: int, scenarios: int, unknown: int
) -> Estimate:
    def interval(scope: Scope, size: float) -> Interval:
        return Interval(lower(value, size), upper(best, size), scope, round(size, 6))

    return Estimate(
        value, best, interval("suite", suite), interval("population", population), n, scenarios, unknown
    )
