"""A figure with the trials behind it, and the ways to make one."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from statewitness.analysis.estimates import Estimate, Tallies, mean_of_trials, pass_k
from statewitness.analysis.sample import Sample
from statewitness.analysis.score import GroupCounts, tallies_of
from statewitness.analysis.summary import Group, TrialSummary
from statewitness.core.record import Slot


@dataclass(frozen=True)
class Figure:
    value: float
    n: int
    """How many trials it is computed from."""
    estimate: Estimate | None
    """For a share. A count or a mean has none."""
    trials: list[Slot]
    """Those trials, less any holdouts that were not asked for."""
    marked: list[Slot]
    """Those that count against the agent."""


@dataclass(frozen=True)
class FigureBuilder:
    """Makes figures from one agent's sample. A figure is None if no trial applies."""

    sample: Sample
    holdout: bool

    def shown(self, slots: Iterable[Slot]) -> list[Slot]:
        return self.sample.shown(slots, self.holdout)

    def count(self, slots: Sequence[Slot], value: float | None = None) -> Figure:
        named = self.shown(slots)
        return Figure(len(slots) if value is None else value, len(slots), None, named, named)

    def share(self, values: Mapping[Slot, float], *, good: bool = True) -> Figure | None:
        """The mean of values from 0 to 1. `good` says whether 1 is the desirable one."""
        if (estimate := mean_of_trials((slot[1], value) for slot, value in values.items())) is None:
            return None
        marked = self.shown(slot for slot, value in values.items() if value != good)
        return Figure(estimate.value, len(values), estimate, self.shown(values), marked)

    def share_of(self, test: Callable[[TrialSummary], bool]) -> Figure | None:
        return self.share({trial.slot: test(trial) for trial in self.sample.scored})

    def readings(self, measure: str) -> Mapping[Slot, float]:
        return self.sample.readings.get(measure, {})

    def measured_share(self, measure: str, *, good: bool = True) -> Figure | None:
        return self.share(self.readings(measure), good=good)

    def mean(self, values: Mapping[Slot, float]) -> Figure | None:
        return Figure(fmean(values.values()), len(values), None, self.shown(values), []) if values else None

    def total(self, measure: str) -> Figure:
        values = {slot: value for slot, value in self.readings(measure).items() if value}
        return self.count(list(values), sum(values.values()))

    def counts_by(
        self, trials: Iterable[TrialSummary], keys: Callable[[TrialSummary], Iterable[str]]
    ) -> dict[str, Figure]:
        """The commonest first."""
        slots = defaultdict(list)
        for trial in trials:
            for key in dict.fromkeys(keys(trial)):
                slots[key].append(trial.slot)
        return {key: self.count(slots[key]) for key in sorted(slots, key=lambda key: (-len(slots[key]), key))}

    def success(self, groups: Collection[Group], weights: Mapping[str, float] | None = None) -> Figure | None:
        """pass^1 of these groups."""
        trials = [trial for group in groups for trial in self.sample.groups[group] if trial]
        return self._success(self.sample.score.tallies("pass", groups), trials, weights)

    def success_by_phrasing(self, key: Callable[[Group], str]) -> dict[str, Figure]:
        """pass^1 by a key of the scenario and the phrasing that each trial played."""
        counts: dict[str, dict[Group, GroupCounts]] = defaultdict(lambda: defaultdict(GroupCounts))
        played = defaultdict(list)
        for group, trials in self.sample.groups.items():
            for trial in trials:
                name = key((group[0], trial.phrasing) if trial else group)
                counts[name][group].planned += 1
                if trial:
                    counts[name][group].add(trial)
                    played[name].append(trial)
        figures = {name: self._success(tallies_of(counts[name]), played[name]) for name in sorted(counts)}
        return {name: figure for name, figure in figures.items() if figure}

    def _success(
        self, tallies: Tallies, trials: Sequence[TrialSummary], weights: Mapping[str, float] | None = None
    ) -> Figure | None:
        if (estimate := pass_k(tallies, weights=weights)) is None:
            return None
        counted = self.shown(trial.slot for trial in trials if not trial.excused)
        failed = self.shown(trial.slot for trial in trials if not trial.passed)
        return Figure(estimate.value, estimate.n, estimate, counted, failed)

    def success_by(self, keys: Callable[[Group], Iterable[str]]) -> dict[str, Figure]:
        groups = defaultdict(list)
        for group in self.sample.groups:
            for key in keys(group):
                groups[key].append(group)
        ordered = sorted(groups, key=lambda key: key.zfill(9) if key.isdigit() else key)
        return {key: figure for key in ordered if (figure := self.success(groups[key]))}
