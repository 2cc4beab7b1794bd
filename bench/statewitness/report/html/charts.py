"""Where the points of the charts go. The templates draw them."""

from collections.abc import Iterable, Mapping
from math import cos, sin, tau
from textwrap import wrap
from typing import NamedTuple

from statewitness.analysis.estimates import Estimate
from statewitness.analysis.figures import Figure
from statewitness.analysis.intervals import Scope

LEFT, RIGHT, TOP, BOTTOM = 48, 404, 12, 202
_CENTRE_X, _CENTRE_Y, _RADIUS = 210, 155, 100
_FEWEST_SPOKES = 4
_LABEL_WIDTH, _LINE_HEIGHT = 14, 14
_MOST_TICKS = 10

Point = tuple[float, float]
Curve = Mapping[int, Estimate]


def _path(points: Iterable[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def across(curve: Curve, k: int) -> float:
    most = max(curve)
    return round(LEFT + (RIGHT - LEFT) * ((k - 1) / (most - 1) if most > 1 else 0.5), 1)


def up(share: float) -> float:
    return round(BOTTOM - (BOTTOM - TOP) * share, 1)


def ticks(curve: Curve) -> list[int]:
    most = max(curve)
    step = -(-most // _MOST_TICKS)
    return [k for k in range(1, most - step + 1, step) if k in curve] + [most]


def line(curve: Curve) -> str:
    return _path((across(curve, k), up(each.value)) for k, each in curve.items())


def band(curve: Curve, scope: Scope) -> str:
    """A lone point's band is given a width, or it could not be seen."""
    sides = (-24, 24) if len(curve) == 1 else (0,)
    spans = [(across(curve, k) + side, each.within(scope)) for k, each in curve.items() for side in sides]
    return _path([*((x, up(s.high)) for x, s in spans), *((x, up(s.low)) for x, s in reversed(spans))])


class Spoke(NamedTuple):
    name: str
    figure: Figure
    angle: float

    def at(self, share: float) -> Point:
        reach = _RADIUS * share
        return round(_CENTRE_X + reach * sin(self.angle), 1), round(_CENTRE_Y - reach * cos(self.angle), 1)

    @property
    def anchor(self) -> str:
        return "middle" if abs(sin(self.angle)) < 0.1 else "start" if sin(self.angle) > 0 else "end"

    @property
    def lines(self) -> list[str]:
        return [self.name] if self.anchor == "middle" else wrap(self.name, _LABEL_WIDTH)

    @property
    def label_at(self) -> Point:
        """The top of the name, which has the count of scenarios on a line below it."""
        x, y = self.at(1.1)
        height = (len(self.lines) + 1) * _LINE_HEIGHT
        return x, round(y - 3 - height * (1 + cos(self.angle)) / 2, 1)


def spokes(axes: Mapping[str, Figure]) -> list[Spoke]:
    """Empty if there are too few to make a shape."""
    if len(axes) < _FEWEST_SPOKES:
        return []
    return [Spoke(name, figure, tau * place / len(axes)) for place, (name, figure) in enumerate(axes.items())]


def ring(around: list[Spoke], share: float) -> str:
    return _path(spoke.at(share) for spoke in around)


def outline(around: list[Spoke], end: str) -> str:
    """Through each estimate's `value`, `low` or `high`."""
    return _path(spoke.at(getattr(spoke.figure.estimate, end)) for spoke in around)
