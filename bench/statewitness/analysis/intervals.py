"""Confidence intervals in closed form.

No variance is estimated. Scenarios of uneven difficulty, observations between 0 and 1, and phrasings drawn
without replacement all vary less than the coin that the interval assumes, so it errs on the wide side.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt
from typing import Literal

Scope = Literal["suite", "population"]
"""`suite`: these scenarios are fixed, and trials are sampled. `population`: scenarios are sampled too."""

CONFIDENCE = 0.95
_MOST_GROWTH = 2**20


@dataclass(frozen=True)
class Interval:
    low: float
    high: float
    scope: Scope
    size: float
    """The effective number of independent observations in this scope."""

    def excludes(self, value: float) -> bool:
        return not self.low <= value <= self.high


def lower(rate: float, size: float, confidence: float = CONFIDENCE) -> float:
    """The low end of Clopper and Pearson's two-sided interval. The count of successes may be fractional."""
    from scipy.special import betaincinv  # a run needs the estimates, and should not wait for SciPy

    if rate <= 0:
        return 0.0
    return float(betaincinv(rate * size, (1 - rate) * size + 1, (1 - confidence) / 2))


def upper(rate: float, size: float, confidence: float = CONFIDENCE) -> float:
    return 1 - lower(1 - rate, size, confidence)


def lower_difference(gains: float, losses: float, size: float, confidence: float = CONFIDENCE) -> float:
    """The low end for gains minus losses, both shares of the same pairs (Newcombe's square-and-add)."""
    down, up = gains - lower(gains, size, confidence), upper(losses, size, confidence) - losses
    # A pair cannot be both, so a sample with too many gains tends to have too few losses as well.
    rest = (1 - gains) * (1 - losses)
    correlation = min(sqrt(gains * losses / rest), 1) if rest > 0 else 0
    return max(gains - losses - sqrt(down**2 + up**2 + 2 * correlation * down * up), -1)


def growth_needed(settles: Callable[[float], bool]) -> float | None:
    """By what factor a sample must grow for `settles(factor)` to hold. None if no practical one will do."""
    if not settles(_MOST_GROWTH):
        return None
    small, large = 1.0, float(_MOST_GROWTH)
    for _ in range(40):
        middle = sqrt(small * large)
        small, large = (small, middle) if settles(middle) else (middle, large)
    return large
