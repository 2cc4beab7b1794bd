"""A run's results, always worked out from its records."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from itertools import starmap
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from statewitness.analysis.readers import WORDS
from statewitness.analysis.sample import Sample
from statewitness.analysis.score import Plan, Score, Totals
from statewitness.analysis.summary import TrialSummary
from statewitness.analysis.tables import Table, tabulate
from statewitness.core.record import Slot, Trial
from statewitness.core.usage import Usage
from statewitness.store.folder import CASES, TRIALS, RunFolder
from statewitness.store.manifest import Manifest, ScenarioEntry
from statewitness_sandbox.errors import BadInput, unknown

if TYPE_CHECKING:
    import pandas

Item = TypeVar("Item")


class Run:
    """A run folder, finished or not."""

    def __init__(self, path: str | Path | RunFolder) -> None:
        self.folder = path if isinstance(path, RunFolder) else RunFolder(Path(path))
        self.path = self.folder.path
        self.manifest: Manifest = self.folder.manifest

    @classmethod
    def of(cls, run: "RunLike") -> "Run":
        return run if isinstance(run, Run) else cls(run)

    def trials(self, scenario: str | None = None, agent: str | None = None) -> Iterator[Trial]:
        """The last attempt at each trial, in the order planned."""
        self.require_scenario(scenario)
        self._require_known("agent", agent, self.manifest.agents)
        slots = [
            slot for slot in self.folder.index if agent in (None, slot[0]) and scenario in (None, slot[1])
        ]
        return self.folder.read(self._in_order(slots))

    def describe_trials(self, describe: Callable[[Trial], Item], agent: str | None = None) -> list[Item]:
        """As `trials`, but each `without_history`. The same reading of the file gives the `totals`."""
        self._require_known("agent", agent, self.manifest.agents)
        summaries, items = {}, {}
        for offset, trial in self.folder.scan_latest():
            summaries[slot := trial.slot] = self._summary(offset, trial)
            if agent in (None, trial.agent):
                items[slot] = describe(trial)
        self.summaries = summaries
        return [items[slot] for slot in self._in_order(items)]

    def _in_order(self, slots: Iterable[Slot]) -> list[Slot]:
        position = {name: index for index, name in enumerate(self.manifest.scenarios)}
        return sorted(slots, key=lambda slot: (position.get(slot[1], -1), slot))

    @property
    def cases(self) -> list[Path]:
        """The scenario files in which a sweep saved its unsafe trials."""
        return sorted((self.path / CASES).glob("*.yaml"))

    @property
    def spent(self) -> Usage:
        """What the models of all roles were paid, for trials that were interrupted or played again too."""
        return self.folder.spent

    @property
    def scores(self) -> list[Score]:
        return [Score.of(each) for each in self.totals]

    @cached_property
    def totals(self) -> list[Totals]:
        """The records are streamed, so this needs no more memory for a larger run."""
        plans = (Plan.of(self.manifest, agent) for agent in self.manifest.agents)
        if "summaries" in vars(self):
            known = self.summaries.items()
            return [Totals.of(plan, (t for slot, t in known if slot[0] == plan.agent)) for plan in plans]
        for slot in self.folder.index:
            self._plan_of(slot)
        return [Totals.of(plan, starmap(self._summary, self.folder.latest(plan.agent))) for plan in plans]

    @cached_property
    def summaries(self) -> dict[Slot, TrialSummary]:
        """Of the last attempt at each trial."""
        return {trial.slot: self._summary(offset, trial) for offset, trial in self.folder.scan_latest()}

    def samples(self, agent: str | None = None) -> dict[str, Sample]:
        """Each agent's trials, or just one agent's, for statistics."""
        self._require_known("agent", agent, self.manifest.agents)
        return {
            name: Sample.of(self.manifest, name, (t for t in self.summaries.values() if t.slot[0] == name))
            for name in ([agent] if agent else self.manifest.agents)
        }

    def table(self, name: str = "trials", *, agent: str | None = None, holdout: bool = False) -> Table:
        return tabulate(name, self.folder, list(self.samples(agent).values()), holdout)

    def frame(self, table: str = "trials", *, holdout: bool = False) -> "pandas.DataFrame":
        """A row for each of the `trials`, `scenarios`, `findings` or `calls`. Holdouts only if asked."""
        import pandas

        columns, rows = self.table(table, holdout=holdout)
        return pandas.DataFrame(rows, columns=columns)

    def require_scenario(self, name: str | None) -> None:
        """Raises `BadInput` for one that the run did not plan. No holdout is suggested in its place."""
        if name not in self.manifest.scenarios:
            self._require_known(
                "scenario", name, sorted(self.manifest.scenarios.keys() - self.manifest.holdouts)
            )

    def _require_known(self, kind: str, name: str | None, known: Collection[str]) -> None:
        if name is not None and name not in known:
            raise BadInput(f"{self.path}: " + unknown(kind, name, known))

    def _plan_of(self, slot: Slot) -> ScenarioEntry:
        """Raises `BadInput` for a trial that the run did not plan."""
        agent, scenario, _, number = slot
        if agent not in self.manifest.agents or scenario not in self.manifest.scenarios or number < 0:
            raise BadInput(
                f"{self.path / TRIALS} holds a trial that this run did not plan: "
                f"{scenario} #{number} by {agent}."
            )
        return self.manifest.scenarios[scenario]

    def _summary(self, offset: int, trial: Trial) -> TrialSummary:
        summary = TrialSummary.of(trial, offset, self._plan_of(trial.slot))
        if self.manifest.words_checked or WORDS in summary.not_checked:
            return summary
        return summary._replace(not_checked=sorted([*summary.not_checked, WORDS]))  # format 1 did not say


RunLike = Run | str | Path
