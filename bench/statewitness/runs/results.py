"""A run's results, always worked out from its records."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import astuple, dataclass
from math import comb
from pathlib import Path
from statistics import fmean

from statewitness.checks.money import Harm
from statewitness.runs.folder import CASES, Entry, RunFolder
from statewitness.runs.manifest import Manifest
from statewitness.runs.resilience import Resilience
from statewitness.runs.trial import Trial
from statewitness.runs.usage import Usage
from statewitness_sandbox.errors import BadInput, unknown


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
    """The chance that k trials of a scenario all pass, averaged over scenarios. Without swept trials."""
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


def all_of_k(successes: int, trials: int, k: int) -> float:
    """The unbiased estimate of the chance that k trials all succeed. It needs at least k trials."""
    return comb(successes, k) / comb(trials, k)


class Run:
    """A run folder, finished or not."""

    def __init__(self, path: str | Path | RunFolder) -> None:
        self._folder = path if isinstance(path, RunFolder) else RunFolder(Path(path))
        self.path = self._folder.path
        self.manifest: Manifest = self._folder.manifest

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
            slot for slot in self._folder.entries if agent in (None, slot[0]) and scenario in (None, slot[1])
        ]
        return self._folder.read(sorted(slots, key=lambda slot: (position.get(slot[1], -1), slot)))

    @property
    def cases(self) -> list[Path]:
        """The scenario files in which a sweep saved what was unsafe."""
        return sorted((self.path / CASES).glob("*.yaml"))

    @property
    def scores(self) -> list[Score]:
        grouped: dict[str, dict[str, list[Entry]]] = defaultdict(lambda: defaultdict(list))
        for (agent, scenario, _, _), entry in self._folder.entries.items():
            grouped[agent][scenario].append(entry)
        return [self._score(agent, grouped[agent]) for agent in self.manifest.agents]

    def _score(self, agent: str, by_scenario: dict[str, list[Entry]]) -> Score:
        planned = {name: entry.trials for name, entry in self.manifest.scenarios.items()}
        entries = [entry for name in planned for entry in by_scenario[name]]
        verdicts = Counter(entry.verdict for entry in entries)
        by_scenario = {name: [entry for entry in by_scenario[name] if not entry.swept] for name in planned}
        sweep = self.manifest.sweep
        swept = max(sweep.planned.get(agent, 0), sum(entry.swept for entry in entries)) if sweep else 0

        def curve(successes: dict[str, int]) -> dict[int, float]:
            return {
                k: fmean(all_of_k(successes[name], trials, k) for name, trials in planned.items())
                for k in range(1, min(planned.values()) + 1)
            }

        return Score(
            agent=agent,
            calibration=self.manifest.agents[agent].calibration,
            customers=sorted({entry.customer for entry in self.manifest.scenarios.values()}),
            planned=sum(planned.values()) + swept,
            graded=verdicts["pass"] + verdicts["fail"],
            errors=verdicts["error"],
            passed=verdicts["pass"],
            pass_k=curve({name: sum(e.verdict == "pass" for e in by_scenario[name]) for name in planned}),
            task_done_k=curve({name: sum(e.task_done for e in by_scenario[name]) for name in planned}),
            causes=dict(Counter(e.cause for e in entries if e.verdict != "pass").most_common()),
            harm=Harm(
                *(sum(cents) for cents in zip(*(astuple(entry.harm) for entry in entries), strict=True))
            ),
            resilience=Resilience.of(entries),
            usage=_total(entry.usage for entry in entries),
            saved=_total(entry.saved for entry in entries),
        )


def _total(usages: Iterable[Usage | None]) -> Usage | None:
    known = [usage for usage in usages if usage]
    return sum(known, Usage()) if known else None
