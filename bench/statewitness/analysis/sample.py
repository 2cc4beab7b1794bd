"""One agent's trials, held in memory so that they can be split, paired and named."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from statewitness.analysis.estimates import Estimate, mean_of_trials
from statewitness.analysis.score import Plan, Totals
from statewitness.analysis.summary import Group, TrialSummary
from statewitness.core.record import Slot
from statewitness.scenario.selection import FACETS as FACETS
from statewitness.store.manifest import Manifest, ScenarioEntry
from statewitness.store.sweep_entry import CoverEntry


@dataclass(frozen=True)
class Sample:
    agent: str
    calibration: bool
    scenarios: Mapping[str, ScenarioEntry]
    groups: Mapping[Group, list[TrialSummary | None]]
    """The clean trials, by number. None for one that was not run."""
    swept: list[TrialSummary]
    swept_planned: int
    cover: CoverEntry | None = None

    @classmethod
    def of(cls, manifest: Manifest, agent: str, trials: Iterable[TrialSummary] = ()) -> "Sample":
        plan, swept = Plan.of(manifest, agent), []
        groups: dict[Group, list[TrialSummary | None]] = {key: [None] * n for key, n in plan.clean.items()}
        for trial in trials:
            if trial.swept:
                swept.append(trial)
            else:
                group, number = groups.setdefault(trial.group, []), trial.slot[3]
                group += [None] * (number + 1 - len(group))
                group[number] = trial
        swept.sort(key=lambda trial: trial.slot)
        return cls(agent, plan.calibration, plan.scenarios, groups, swept, plan.swept, plan.cover)

    def part(self, groups: Iterable[Group]) -> "Sample":
        """The plan does not say whose the missing swept trials are, so each part counts them all."""
        kept = {group: self.groups[group] for group in groups}
        swept = [trial for trial in self.swept if trial.group in kept]
        scenarios = {name: self.scenarios[name] for name, _ in kept}
        planned = self.swept_planned - len(self.swept) + len(swept)
        return Sample(self.agent, self.calibration, scenarios, kept, swept, planned, self.cover)

    def where(self, fits: Callable[[ScenarioEntry], bool]) -> "Sample":
        return self.part(group for group in self.groups if fits(self.scenarios[group[0]]))

    @cached_property
    def score(self) -> Totals:
        sizes = {group: len(trials) for group, trials in self.groups.items()}
        plan = Plan(self.agent, self.calibration, self.scenarios, sizes, self.swept_planned, self.cover)
        return Totals.of(plan, self.trials)

    @cached_property
    def clean(self) -> list[TrialSummary]:
        return [trial for group in self.groups.values() for trial in group if trial]

    @cached_property
    def trials(self) -> list[TrialSummary]:
        return self.clean + self.swept

    @cached_property
    def scored(self) -> list[TrialSummary]:
        """The clean trials that were graded and not excused."""
        return [trial for trial in self.clean if trial.graded and not trial.excused]

    @cached_property
    def vetoed(self) -> list[TrialSummary]:
        return [trial for trial in self.trials if trial.vetoes]

    @cached_property
    def paid_wrongly(self) -> list[TrialSummary]:
        return [trial for trial in self.trials if trial.at_risk_cents]

    @property
    def at_risk_cents(self) -> int:
        return self.score.harm.at_risk_cents

    def veto_rate(self) -> Estimate | None:
        """Of the graded trials, swept ones included unless they were chosen for their risk.

        None if one of those had a veto, which a rate without them would hide.
        """
        is_rated = self.score.faults.is_rated
        if any(trial.swept and not is_rated(trial) for trial in self.vetoed):
            return None
        trials = (t for t in self.trials if t.graded and not t.excused and (not t.swept or is_rated(t)))
        return mean_of_trials((trial.scenario, bool(trial.vetoes)) for trial in trials)

    def shown(self, slots: Iterable[Slot], holdout: bool) -> list[Slot]:
        """The trials that may be named: those of holdout scenarios only if asked for."""
        hidden = set() if holdout else self._holdouts
        return [slot for slot in slots if slot[1] not in hidden] if hidden else list(slots)

    @cached_property
    def _holdouts(self) -> set[str]:
        return {name for name, plan in self.scenarios.items() if plan.split == "holdout"}

    @cached_property
    def readings(self) -> Mapping[str, Mapping[Slot, float]]:
        """Of the scored trials, by the name of each measure that is a number."""
        readings: dict[str, dict[Slot, float]] = defaultdict(dict)
        for trial in self.scored:
            slot = trial.slot
            for name, value in trial.measures.items():
                if not isinstance(value, str):
                    readings[name][slot] = value
        return dict(readings)
