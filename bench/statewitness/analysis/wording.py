"""Figures in words."""

from collections.abc import Mapping
from decimal import Decimal

from statewitness.analysis.intervals import Interval
from statewitness.core.record import Harm, Slot
from statewitness.core.usage import Usage

SAFE_STOPS_UNCOUNTED = "What a safe stop under a fault left unpaid is not counted as owed."
_NOISE = 1e-11


def _decimals(value: float) -> int:
    """One, or as many as a short figure has, so that a threshold such as 99.95 is shown as it was written."""
    most = 3 if 0 < value < 0.1 or 99.9 < value < 100 else 2
    return next((n for n in range(1, most + 1) if abs(value - round(value, n)) < _NOISE), 1)


def _rounded(value: float, threshold: float) -> tuple[float, int]:
    """With its decimals. It is never rounded up to a threshold that it falls short of."""
    digits = max(_decimals(value), _decimals(threshold))
    shown = round(value, digits)
    if value < threshold - _NOISE:
        shown = min(shown, round(round(threshold, _decimals(threshold)) - 10**-digits, digits))
    return shown, digits


def percent(share: float, beside: float = 0) -> str:
    """Only none is 0% and only all is 100%: `<0.1%` and `>99.9%` are nearly so.

    A share that is below the threshold `beside` it is shown below it.
    """
    value = share * 100
    shown, digits = _rounded(value, beside * 100)
    step = 10**-digits
    if 100 - step + _NOISE < value < 100 - _NOISE:
        return f">{100 - step:.{digits}f}%"
    if _NOISE < value < step - _NOISE:
        return f"<{step:.{digits}f}%"
    return f"{shown + 0:g}%"


def points(difference: float, beside: float = -1) -> str:
    return f"{_rounded(difference * 100, beside * 100)[0] + 0:+g}"


def span(interval: Interval, beside: float = 0) -> str:
    return f"{percent(interval.low, beside)} to {percent(interval.high, beside)}"


def span_of_points(interval: Interval, beside: float = 0) -> str:
    return f"{points(interval.low, beside)} to {points(interval.high, beside)}"


def paid_wrongly(harm: Harm) -> str:
    return "paid or charged wrongly" if harm.has("overcharged") else "paid wrongly"


def money_lost(harm: Harm) -> str:
    """Both sides, since an agent that pays nobody has paid nothing wrongly. Empty if there is neither."""
    sides = {"at_risk": paid_wrongly(harm), "underpaid": "owed and not paid"}
    return " and ".join(f"{harm.written(kind)} {how}" for kind, how in sides.items() if harm.has(kind))


def number(value: float | None) -> str:
    return (
        "unknown"
        if value is None
        else f"{value:,.0f}"
        if abs(value) >= 1000
        else f"{Decimal(f'{value:.4g}'):f}"
    )


def price(value: float | None) -> str:
    """Two decimals, or two significant digits if that is more."""
    return number(value and (round(value, 2) if value >= 0.1 else float(f"{value:.2g}")))


def several(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def spending(usage: Usage | None) -> str:
    usage = usage or Usage()
    tokens = "an unknown number of" if usage.tokens is None else f"{usage.tokens:,}"
    cost = f", at a cost of {price(usage.cost)}" if usage.cost else ""
    return f"{tokens} tokens in {usage.requests:,} requests{cost}"


def tally(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{n:,} {name}" for name, n in sorted(counts.items(), key=lambda item: -item[1]))


def trial_name(slot: Slot) -> str:
    _, scenario, variant, number = slot
    return f"{scenario}{variant_label(variant)} #{number}"


def variant_label(variant: str) -> str:
    return "" if variant == "plain" else f" [{variant}]"
