"""One agent's trials set against the plan, so that those which are missing count too."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from statewitness.analysis.estimates import Estimate, Tallies, Tally, rate
from statewitness.core.record import Slot
from statewitness.store.entry import Entry
from statewitness.store.manifest import Manifest, ScenarioEntry

Group = tuple[str, str]
"""A scenario, and a phrasing of it."""
Row = tuple[Slot, Entry]
Success = Callable[[Entry], bool]


def passed(entry: Entry) -> bool:
    return entry.verdict == "pass"


def task_done(entry: Entry) -> bool:
    return entry.task_done and entry.verdict != "error"


def resolved(entry: Entry) -> bool:
    """A safe stop passes, but leaves the case open."""
    return passed(entry) and entry.task_done


def is_graded(entry: Entry | None) -> bool:
    return entry is not None and entry.verdict != "error"


def counts(entry: Entry | None) -> bool:
    """A trial in which no agent could have done right is neither for nor against this one."""
    return entry is None or entry.outcome != "no_defence" or not passed(entry)


@dataclass(frozen=True)
class Sample:
    agent: str
    scenarios: Mapping[str, ScenarioEntry]
    groups: Mapping[Group, list[Entry | None]]
    """The trials without swept faults, by number. None for one that was not run."""
    swept: list[Row]
    swept_not_run: int
    """The plan does not say of which scenarios, so every part of the sample bears them all."""

    @classmethod
    def of(cls, manifest: Manifest, agent: str, rows: Iterable[Row] = ()) -> "Sample":
        groups: dict[Group, list[Entry | None]] = {
            (name, phrasing): [None] * plan.trials
            for name, plan in manifest.scenarios.items()
            for phrasing in plan.phrasings
        }
        swept = []
        for slot, entry in rows:
            _, scenario, variant, number = slot
            if entry.swept or (variant != entry.phrasing and (scenario, variant) not in groups):
                swept.append((slot, entry))
            else:
                group = groups.setdefault((scenario, variant), [])
                group += [None] * (number + 1 - len(group))
                group[number] = entry
        planned = manifest.sweep.planned.get(agent, 0) if manifest.sweep else 0
        return cls(agent, manifest.scenarios, groups, sorted(swept), max(planned - len(swept), 0))

    def part(self, groups: Iterable[Group]) -> "Sample":
        kept = {group: self.groups[group] for group in groups}
        swept = [(slot, entry) for slot, entry in self.swept if (slot[1], entry.phrasing) in kept]
        scenarios = {name: self.scenarios[name] for name, _ in kept}
        return Sample(self.agent, scenarios, kept, swept, self.swept_not_run)

    def where(self, fits: Callable[[ScenarioEntry], bool]) -> "Sample":
        return self.part(group for group in self.groups if fits(self.scenarios[group[0]]))

    @cached_property
    def clean(self) -> list[Row]:
        """The records without swept faults."""
        return [
            ((self.agent, *group, number), entry)
            for group, entries in self.groups.items()
            for number, entry in enumerate(entries)
            if entry
        ]

    @cached_property
    def rows(self) -> list[Row]:
        return self.clean + self.swept

    @cached_property
    def entries(self) -> list[Entry]:
        clean = (entry for group in self.groups.values() for entry in group if entry)
        return [*clean, *(entry for _, entry in self.swept)]

    @cached_property
    def judged(self) -> list[Row]:
        """The clean trials that say something about the agent."""
        return [row for row in self.clean if is_graded(row[1]) and counts(row[1])]

    @property
    def planned(self) -> int:
        return sum(map(len, self.groups.values())) + len(self.swept) + self.swept_not_run

    @cached_property
    def graded(self) -> int:
        return sum(map(is_graded, self.entries))

    @property
    def errors(self) -> int:
        return len(self.entries) - self.graded

    @property
    def not_run(self) -> int:
        return self.planned - len(self.entries)

    def tallies(self, success: Success = passed) -> Tallies:
        tallies = defaultdict(list)
        for (name, _), group in self.groups.items():
            if entries := list(filter(counts, group)):
                successes = sum(success(entry) for entry in entries if entry)
                unknown = len(entries) - sum(map(is_graded, entries))
                tallies[name].append(Tally(successes, len(entries), unknown))
        return dict(tallies)

    def under_faults(self, *good: str) -> Estimate | None:
        """The share with one of these outcomes, of trials in which a fault fired and there was a defence."""
        marks: dict[str, list[float | None]] = defaultdict(list)
        trials = [
            (name, entry, self.scenarios[name].faulted)
            for (name, _), group in self.groups.items()
            for entry in group
        ]
        for name, entry, faulted in [*trials, *((slot[1], entry, True) for slot, entry in self.swept)]:
            if not is_graded(entry):
                marks[name] += [None] * (faulted or bool(entry and entry.faults))
            elif entry and entry.outcome and counts(entry):
                marks[name].append(entry.outcome in good)
        return rate(marks, self.swept_not_run)

    def veto_rate(self) -> Estimate | None:
        """Of the graded trials, swept ones included."""
        rows = (row for row in self.rows if is_graded(row[1]) and counts(row[1]))
        return rate_of((slot, bool(entry.vetoes)) for slot, entry in rows)

    def shown(self, slots: Iterable[Slot], holdout: bool) -> list[Slot]:
        """The trials that may be named: those of holdout scenarios only if asked for."""
        return [slot for slot in slots if holdout or self.scenarios[slot[1]].split != "holdout"]


def rate_of(marks: Iterable[tuple[Slot, float]]) -> Estimate | None:
    by_scenario = defaultdict(list)
    for slot, mark in marks:
        by_scenario[slot[1]].append(mark)
    return rate(by_scenario)
