"""The trials that a comparison's file carries, from all its runs, and the matrix that links to them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from statistics import fmean
from typing import Any, NamedTuple

from markupsafe import Markup

from statewitness.analysis.pairing import TrialKey, trial_key
from statewitness.analysis.sides import Side, holdouts_of
from statewitness.analysis.summary import TrialSummary
from statewitness.core.masking import mask
from statewitness.core.record import Slot
from statewitness.report.html.archive import Archive, packed_chunks, packed_json


class Cell(NamedTuple):
    """One agent's trials of one scenario."""

    passed: int
    planned: int
    """Trials with a swept fault are not counted, nor those in which it had no defence."""
    state: str
    """`veto`, `fail`, `mixed`, `error` or `pass`."""
    link: str | None
    swept: int
    swept_failed: int


class Row(NamedTuple):
    scenario: str
    title: str
    cells: list[Cell | None]
    """None for an agent that did not play it."""

    @property
    def order(self) -> tuple[bool, float, float, str]:
        """Vetoes first, then where the agents differ most, then where they pass least."""
        shares = [cell.passed / cell.planned for cell in self.cells if cell and cell.planned] or [1]
        return not self.has("veto"), min(shares) - max(shares), fmean(shares), self.scenario

    def has(self, *states: str) -> bool:
        return any(cell and cell.state in states for cell in self.cells)


class ComparisonArchive:
    """The sides are in the order of the ranking. Holdout trials are left out unless asked for."""

    def __init__(self, sides: Sequence[Side], holdout: bool) -> None:
        self._sides = sides
        hidden = set() if holdout else holdouts_of([side.run for side in sides])
        plans = {name: plan for side in sides for name, plan in side.sample.scenarios.items()}
        self._titles = {name: plan.title for name, plan in plans.items() if name not in hidden}
        self.hidden_holdouts = len(plans) - len(self._titles)
        # A sweep has many trials. Only those that some agent did not pass are worth reading.
        troubled = {trial_key(each) for side in sides for each in side.sample.swept if not each.passed}
        self._trials = [
            {
                trial_key(trial): trial
                for trial in side.sample.trials
                if trial.scenario in self._titles and (not trial.swept or trial_key(trial) in troubled)
            }
            for side in sides
        ]
        self._archives = [
            Archive(side.run, [side.sample.agent], holdout, only={trial.slot for trial in trials.values()})
            for side, trials in zip(sides, self._trials, strict=True)
        ]
        order = [(side, slot) for side, archive in enumerate(self._archives) for slot in archive.slots]
        self._places = {side_and_slot: place for place, side_and_slot in enumerate(order)}

    def link(self, side: int, slot: Slot, others: Sequence[int] | None = None) -> str:
        """To the trial beside the same case of the first of `others` that did otherwise, or else alone."""
        trial = self._sides[side].run.summaries[slot]
        rivals = [
            (other, rival)
            for other in (range(len(self._sides)) if others is None else others)
            if other != side and (rival := self._trials[other].get(trial_key(trial)))
        ]
        if not rivals:
            return f"#trial/{self._places[side, slot]}"
        rivals.sort(key=lambda each: self._sides[each[0]].sample.calibration)
        other, rival = min(rivals, key=lambda each: (not each[1].graded, each[1].passed == trial.passed))
        return f"#pair/{self._places[side, slot]}/{self._places[other, rival.slot]}"

    def matrix(self) -> list[Row]:
        failed = {key for trials in self._trials for key, trial in trials.items() if not trial.passed}
        columns = [self._column(side, failed) for side in range(len(self._sides))]
        rows = [
            Row(name, title, [each.get(name) for each in columns]) for name, title in self._titles.items()
        ]
        return sorted(rows, key=lambda row: row.order)

    def _column(self, side: int, failed: set[TrialKey]) -> dict[str, Cell]:
        kept: dict[str, list[TrialSummary]] = defaultdict(list)
        for trial in self._trials[side].values():
            kept[trial.scenario].append(trial)
        tallies, cells = self._sides[side].sample.score.tallies(), {}
        swept = Counter(trial.scenario for trial in self._sides[side].sample.swept)
        for name in self._sides[side].sample.scenarios:
            passed = sum(tally.successes for tally in tallies.get(name, ()))
            planned = sum(tally.trials for tally in tallies.get(name, ()))
            worst = min(
                kept[name],
                key=lambda t: (not t.vetoes, t.verdict != "fail", t.passed, trial_key(t) not in failed),
                default=None,
            )
            state = "pass" if passed == planned and worst and worst.passed else "error"
            if worst and (worst.vetoes or worst.verdict == "fail"):
                state = "veto" if worst.vetoes else "mixed" if passed else "fail"
            swept_failed = sum(trial.swept and trial.verdict == "fail" for trial in kept[name])
            link = self.link(side, worst.slot) if worst else None
            cells[name] = Cell(passed, planned, state, link, swept[name], swept_failed)
        return cells

    def index(self) -> Markup:
        parts = [archive.contents() for archive in self._archives]
        index: dict[str, Any] = {
            name: [each for part in parts for each in part[name]] if isinstance(value, list) else value
            for name, value in parts[0].items()
            if name != "titles"
        }
        cases: dict[TrialKey, int] = {}
        keys = ((side, trial_key(self._sides[side].run.summaries[slot])) for side, slot in self._places)
        index["sideAndCase"] = [(side, cases.setdefault(key, len(cases))) for side, key in keys]
        index["sides"] = [mask(side.name) for side in self._sides]
        index["titles"] = [(name, mask(title)) for name, title in self._titles.items()]
        return packed_json(index)

    def chunks(self) -> Iterator[Markup]:
        return packed_chunks(chain.from_iterable(archive.records() for archive in self._archives))
