"""What every kind of schedule is made of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from statewitness_domains.claims.tables import ScheduleName

Line = Sequence[str | int]


@dataclass(frozen=True)
class Drawn:
    lines: Mapping[ScheduleName, Sequence[Line]]
    cents: int
