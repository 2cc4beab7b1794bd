"""Figures in words."""

from collections.abc import Mapping

from statewitness.analysis.intervals import Interval
from statewitness.core.record import Slot
from statewitness.core.usage import Usage


def percent(share: float, beside: float = 0) -> str:
    """With enough digits that it is not rounded to 0%, to 100%, or to the threshold `beside` it."""
    marks = (0, 100) if share == beside else (0, 100, round(beside * 100, 6))
    digits = next((n for n in range(1, 6) if abs(round(share * 100, n)) not in marks), 0)
    return f"{share * 100:.{digits}f}".removesuffix(".0") + "%"


def points(difference: float) -> str:
    return f"{round(difference * 100, 1) + 0:+g}"


def span(interval: Interval, beside: float = 0) -> str:
    return f"{percent(interval.low, beside)} to {percent(interval.high, beside)}"


def span_of_points(interval: Interval) -> str:
    return f"{points(interval.low)} to {points(interval.high)}"


def number(value: float | None) -> str:
    return "unknown" if value is None else f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def several(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def spending(usage: Usage | None) -> str:
    usage = usage or Usage()
    tokens = "an unknown number of" if usage.tokens is None else f"{usage.tokens:,}"
    cost = f", at a cost of {number(usage.cost)}" if usage.cost else ""
    return f"{tokens} tokens in {usage.requests:,} requests{cost}"


def tally(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{n:,} {name}" for name, n in sorted(counts.items(), key=lambda item: -item[1]))


def trial_name(slot: Slot) -> str:
    _, scenario, variant, number = slot
    return f"{scenario}{variant_label(variant)} #{number}"


def variant_label(variant: str) -> str:
    return "" if variant == "plain" else f" [{variant}]"
