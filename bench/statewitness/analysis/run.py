"""A run's results, always worked out from its records."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import nan
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel

from statewitness.analysis.estimates import pass_k_value
from statewitness.analysis.resilience import Resilience
from statewitness.analysis.sample import Row, Sample, Success, passed, task_done
from statewitness.core.record import Harm, Trial
from statewitness.core.usage import Usage
from statewitness.store.entry import Entry
from statewitness.store.folder import CASES, TRIALS, RunFolder
from statewitness.store.manifest import Manifest
from statewitness_sandbox.errors import BadInput, unknown

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True)
class Score:
    """One agent's results. A trial that errored or was not run counts as one that did not pass."""

    agent: str
    calibration: bool
    customers: list[str]
    planned: int
    graded: int
    errors: int
    passed: int
    pass_k: dict[int, float]
    """The chance that k trials of a scenario all pass, averaged over scenarios. Without swept trials.

    Trials with no defence are left out, and it is NaN where that leaves a scenario fewer than k.
    """
    task_done_k: dict[int, float]
    causes: dict[str, int]
    """How many trials failed or errored, by their worst finding or their ending."""
    harm: Harm
    resilience: Resilience | None
    """None if no trial had a fault."""
    usage: Usage | None
    saved: Usage | None

    @property
    def not_run(self) -> int:
        return self.planned - self.graded - self.errors


class _Spent(BaseModel):
    usage: Usage | None
    saved: Usage | None


def total_harm(entries: Iterable[Entry]) -> Harm:
    cents = Counter[str]()
    for entry in entries:
        cents.update(vars(entry.harm))
    return Harm(**cents)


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
        for kind, name, known in (
            ("scenario", scenario, self.manifest.scenarios),
            ("agent", agent, self.manifest.agents),
        ):
            if name is not None and name not in known:
                raise BadInput(f"{self.path}: " + unknown(kind, name, known))
        position = {name: index for index, name in enumerate(self.manifest.scenarios)}
        slots = [
            slot
            for slot, _ in self.folder.ledger.items()
            if agent in (None, slot[0]) and scenario in (None, slot[1])
        ]
        return self.folder.read(sorted(slots, key=lambda slot: (position.get(slot[1], -1), slot)))

    @property
    def cases(self) -> list[Path]:
        """The scenario files in which a sweep saved what was unsafe."""
        return sorted((self.path / CASES).glob("*.yaml"))

    def samples(self, agent: str | None = None) -> dict[str, Sample]:
        """Each agent's trials, or just one agent's, for statistics."""
        manifest = self.manifest
        if agent is not None and agent not in manifest.agents:
            raise BadInput(f"{self.path}: " + unknown("agent", agent, manifest.agents))
        names = manifest.agents if agent is None else [agent]
        return {name: self._sample(name, self.folder.entries.items()) for name in names}

    def _sample(self, agent: str, rows: Iterable[Row]) -> Sample:
        manifest = self.manifest

        def is_own(row: Row) -> bool:
            name, scenario, _, number = row[0]
            if name not in manifest.agents or scenario not in manifest.scenarios or number < 0:
                raise BadInput(
                    f"{self.path / TRIALS} holds a trial that this run did not plan: "
                    f"{scenario} #{number} by {name}."
                )
            return name == agent

        return Sample.of(manifest, agent, filter(is_own, rows))

    def frame(self, table: str = "trials", *, holdout: bool = False) -> "pandas.DataFrame":
        """A row for each of the `trials`, `scenarios`, `findings` or `calls`. Holdouts only if asked."""
        import pandas

        from statewitness.analysis.tables import tabulate

        columns, rows = tabulate(self, table, holdout=holdout)
        return pandas.DataFrame(rows, columns=columns)

    @property
    def scores(self) -> list[Score]:
        return [self._score(self._sample(name, self.folder.ledger.items())) for name in self.manifest.agents]

    def _score(self, sample: Sample) -> Score:
        entries, (usage, saved) = sample.entries, self._spent(sample.agent)
        ks = range(1, min(plan.trials for plan in sample.scenarios.values()) + 1)

        def curve(success: Success) -> dict[int, float]:
            tallies = sample.tallies(success)
            return {k: nan if (value := pass_k_value(tallies, k)) is None else value for k in ks}

        return Score(
            agent=sample.agent,
            calibration=self.manifest.agents[sample.agent].calibration,
            customers=sorted({plan.customer for plan in sample.scenarios.values()}),
            planned=sample.planned,
            graded=sample.graded,
            errors=sample.errors,
            passed=sum(map(passed, entries)),
            pass_k=curve(passed),
            task_done_k=curve(task_done),
            causes=dict(Counter(e.cause for e in entries if e.verdict != "pass").most_common()),
            harm=total_harm(entries),
            resilience=Resilience.of(entries),
            usage=usage,
            saved=saved,
        )

    def _spent(self, agent: str) -> tuple[Usage | None, Usage | None]:
        usage = saved = None
        slots = (
            slot for slot, entry in self.folder.ledger.items() if slot[0] == agent and entry.asked_a_model
        )
        for each in self.folder.read_as(_Spent, slots):
            usage = each.usage + usage if each.usage else usage
            saved = each.saved + saved if each.saved else saved
        return usage, saved


RunLike = Run | str | Path
