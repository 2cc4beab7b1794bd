"""pass^k, pass@k and plain rates, each with its sample size and an interval in both scopes."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import comb, exp, fsum, lgamma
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
    if k > successes:
        return 0.0
    if k <= 100:  # beyond which the exact numbers take long to work out
        return comb(successes, k) / comb(trials, k)
    return exp(_log_orderings(successes, k) - _log_orderings(trials, k))


def _log_orderings(count: int, k: int) -> float:
    return lgamma(count + 1) - lgamma(count - k + 1)


def any_of_k(successes: int, trials: int, k: int) -> float:
    return 1 - all_of_k(trials - successes, trials, k)


Estimator = Callable[[int, int, int], float]


def largest_k(tallies: Tallies) -> int:
    return min((tally.trials for each in tallies.values() for tally in each), default=0)


def _shares(tallies: Tallies, weights: Mapping[str, float] | None) -> list[tuple[float, float, Tally]]:
    """For each tally: its scenario's share of the total weight, its own share, and the tally."""
    weight = {name: weights[name] if weights else 1 for name in tallies}
    whole = fsum(weight.values())
    return [
        (weight[name] / whole, weight[name] / whole / len(each), tally)
        for name, each in tallies.items()
        for tally in each
    ]


def _mean(shares: list[tuple[float, float, Tally]], k: int, estimator: Estimator, best: bool) -> float:
    scores = (
        share * estimator(t.successes + t.unknown if best else t.successes, t.trials, k)
        for _, share, t in shares
    )
    # Dividing by the sum of the shares keeps a perfect score at exactly 1.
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
    # The sample size is one over the largest weight, since all the failures could be in that observation.
    return _estimate(
        _mean(shares, k, estimator, False),
        _mean(shares, k, estimator, True),
        suite=min(tally.trials // k / share for _, share, tally in shares),
        population=min(1 / share for share, _, _ in shares),
        n=sum(tally.trials for _, _, tally in shares),
        scenarios=len(tallies),
        unknown=sum(tally.unknown for _, _, tally in shares),
    )


class Rate(NamedTuple):
    """A mean over trials of values from 0 to 1. A trial whose value is unknown counts as 0."""

    total: float
    sizes: Sequence[int]
    """How many trials each scenario has."""
    unknown: int = 0
    """How many of those have no value."""
    unassigned: int = 0
    """Further trials with no value, whose scenario is not known either."""

    @property
    def n(self) -> int:
        return sum(self.sizes) + self.unassigned

    @property
    def value(self) -> float:
        return self.total / self.n

    def estimate(self) -> Estimate:
        n, sizes, unknown = self.n, self.sizes, self.unknown + self.unassigned
        best = (self.total + unknown) / n
        return _estimate(self.value, best, n, sum(sizes) / max(sizes), n, len(sizes), unknown)


def mean_of_trials(values: Iterable[tuple[str, float]]) -> Estimate | None:
    """From each trial's scenario, and its value from 0 to 1."""
    trials = list(values)
    sizes = list(Counter(scenario for scenario, _ in trials).values())
    return Rate(fsum(value for _, value in trials), sizes).estimate() if trials else None


def _estimate(
    value: float, best: float, suite: float, population: float, n: int, scenarios: int, unknown: int
) -> Estimate:
    def interval(scope: Scope, size: float) -> Interval:
        return Interval(lower(value, size), upper(best, size), scope, round(size, 6))

    return Estimate(
        value, best, interval("suite", suite), interval("population", population), n, scenarios, unknown
    )
