"""Where the points and labels go in the plot of success against cost. The template draws them."""

from collections.abc import Callable, Sequence
from math import ceil, floor, log10
from typing import NamedTuple

from statewitness.analysis.estimates import Estimate
from statewitness.report.html.charts import BOTTOM, LEFT, RIGHT, TOP, up

_LONGEST_LABEL = 22
_LETTER_WIDTH, _LINE_HEIGHT, _GAP = 6.2, 13, 8

Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""


class Entry(NamedTuple):
    label: str
    cost: float
    success: Estimate
    vetoed: bool


class Point(NamedTuple):
    entry: Entry
    x: float
    y: float
    low: float
    high: float
    label: str
    label_x: float
    label_y: float
    anchor: str


class Plot(NamedTuple):
    points: list[Point]
    costs: list[tuple[float, float]]
    """Each tick, and its place."""
    shares: list[tuple[float, float]]
    logarithmic: bool


def cost_plot(entries: Sequence[Entry]) -> Plot:
    costs = [entry.cost for entry in entries]
    logarithmic = min(costs) > 0 and max(costs) / min(costs) > 10
    ticks, share_of = _logarithmic(costs) if logarithmic else _linear(costs)
    lowest = min(floor(min(entry.success.low for entry in entries) * 5), 4) / 5

    def across(cost: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * share_of(cost), 1)

    def height(share: float) -> float:
        return up((share - lowest) / (1 - lowest))

    dots = [(across(entry.cost), height(entry.success.value)) for entry in entries]
    taken: list[Box] = [(x - 5, y - 5, x + 5, y + 5) for x, y in dots]
    points = []
    for entry, (x, y) in zip(entries, dots, strict=True):
        label = _shortened(entry.label)
        taken.append(box := _free_box(x, y, len(label) * _LETTER_WIDTH, taken))
        edge, anchor = (box[0], "start") if box[0] > x else (box[2], "end")
        low, high = height(entry.success.low), height(entry.success.high)
        points.append(Point(entry, x, y, low, high, label, round(edge, 1), round(box[3] - 3, 1), anchor))
    shares = [n / 10 for n in range(round(lowest * 10), 11, 1 if lowest > 0.5 else 2)]
    return Plot(points, [(t, across(t)) for t in ticks], [(s, height(s)) for s in shares], logarithmic)


def _shortened(label: str) -> str:
    """Names of models often differ only at the end."""
    return label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 9]}…{label[-8:]}"


def _logarithmic(costs: Sequence[float]) -> tuple[list[float], Callable[[float], float]]:
    low, high = floor(log10(min(costs))), ceil(log10(max(costs)))
    ticks = [10.0**power for power in range(low, high + 1, ceil((high - low) / 5))]
    return ticks, lambda cost: (log10(cost) - low) / (high - low)


def _linear(costs: Sequence[float]) -> tuple[list[float], Callable[[float], float]]:
    most = max(costs) or 1
    unit = 10.0 ** floor(log10(most / 4))
    step = next(unit * times for times in (1, 2, 5, 10) if unit * times * 5 > most)
    ticks = [step * n for n in range(floor(most / step) + 2)]
    return ticks, lambda cost: cost / ticks[-1]


def _free_box(x: float, y: float, width: float, taken: Sequence[Box]) -> Box:
    """The nearest place beside the point that is inside the plot and covers nothing."""
    boxes = [
        (left, top, left + width, top + _LINE_HEIGHT)
        for lines in sorted(range(-14, 15), key=lambda n: (abs(n), -n))
        for top in [y + (lines - 0.5) * _LINE_HEIGHT]
        for left in (x + _GAP, x - _GAP - width)
        if left >= LEFT and left + width <= RIGHT + _GAP and TOP - _LINE_HEIGHT <= top <= BOTTOM - _GAP / 2
    ]
    return next((box for box in boxes if not any(_overlap(box, other) for other in taken)), boxes[0])


def _overlap(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] - 0.01 and b[1] < a[3] - 0.01
