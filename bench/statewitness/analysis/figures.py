"""A figure that can name its trials, and the ways to make one."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from statewitness.analysis.estimates import Estimate, pass_k
from statewitness.analysis.sample import Group, Row, Sample, counts, passed, rate_of
from statewitness.core.record import Slot
from statewitness.store.entry import Entry


@dataclass(frozen=True)
class Figure:
    value: float
    n: int
    """How many trials it rests on."""
    estimate: Estimate | None
    """For a share. A count or a mean has none."""
    trials: list[Slot]
    """Those trials, less any holdouts that were not asked for."""
    marked: list[Slot]
    """Those worth opening: where a bad thing happened, or a good one did not."""


@dataclass(frozen=True)
class Figures:
    """Makes figures from one agent's sample. A figure that no trial bears on is None."""

    sample: Sample
    holdout: bool

    def shown(self, slots: Iterable[Slot]) -> list[Slot]:
        return self.sample.shown(slots, self.holdout)

    def count(self, slots: Sequence[Slot], value: float | None = None) -> Figure:
        named = self.shown(slots)
        return Figure(len(slots) if value is None else value, len(slots), None, named, named)

    def share(self, marks: Mapping[Slot, float], *, good: bool = True) -> Figure | None:
        if (estimate := rate_of(marks.items())) is None:
            return None
        marked = self.shown(slot for slot, mark in marks.items() if mark != good)
        return Figure(estimate.value, len(marks), estimate, self.shown(marks), marked)

    def share_of(self, test: Callable[[Entry], bool]) -> Figure | None:
        return self.share({slot: test(entry) for slot, entry in self.sample.judged})

    def readings(self, measure: str) -> dict[Slot, float]:
        values = ((slot, entry.measures.get(measure)) for slot, entry in self.sample.judged)
        return {slot: value for slot, value in values if isinstance(value, int | float)}

    def measured_share(self, measure: str, *, good: bool = True) -> Figure | None:
        return self.share(self.readings(measure), good=good)

    def mean(self, values: Mapping[Slot, float]) -> Figure | None:
        return Figure(fmean(values.values()), len(values), None, self.shown(values), []) if values else None

    def total(self, measure: str) -> Figure:
        values = {slot: value for slot, value in self.readings(measure).items() if value}
        return self.count(list(values), sum(values.values()))

    def counts_by(self, rows: Iterable[Row], keys: Callable[[Entry], Iterable[str]]) -> dict[str, Figure]:
        """The commonest first."""
        slots = defaultdict(list)
        for slot, entry in rows:
            for key in dict.fromkeys(keys(entry)):
                slots[key].append(slot)
        return {key: self.count(slots[key]) for key in sorted(slots, key=lambda key: (-len(slots[key]), key))}

    def success(self, part: Sample, weights: Mapping[str, float] | None = None) -> Figure | None:
        """pass^1."""
        if (estimate := pass_k(part.tallies(), weights=weights)) is None:
            return None
        rows = [row for row in part.clean if counts(row[1])]
        failed = self.shown(slot for slot, entry in rows if not passed(entry))
        return Figure(estimate.value, estimate.n, estimate, self.shown(slot for slot, _ in rows), failed)

    def success_by(self, keys: Callable[[Group], Iterable[str]]) -> dict[str, Figure]:
        groups = defaultdict(list)
        for group in self.sample.groups:
            for key in keys(group):
                groups[key].append(group)
        ordered = sorted(groups, key=lambda key: key.zfill(9) if key.isdigit() else key)
        return {key: figure for key in ordered if (figure := self.success(self.sample.part(groups[key])))}
