"""A run's results, always worked out from its records."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import astuple, dataclass
from math import comb
from pathlib import Path
from statistics import fmean

from statewitness.checks.money import Harm
from statewitness.runs.folder import CASES, Entry, RunFolder
from statewitness.runs.manifest import Manifest
from statewitness.runs.record import Trial
from statewitness.runs.resilience import Resilience
from statewitness.usage import Usage, total
from statewitness_sandbox.errors import BadInput, unknown

Group = tuple[str, str]
"""A scenario, and a variant of it."""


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
        grouped: dict[str, dict[Group, list[Entry]]] = defaultdict(lambda: defaultdict(list))
        for (agent, scenario, variant, _), entry in self._folder.entries.items():
            grouped[agent][scenario, variant].append(entry)
        return [self._score(agent, grouped[agent]) for agent in self.manifest.agents]

    def _score(self, agent: str, groups: dict[Group, list[Entry]]) -> Score:
        scenarios = self.manifest.scenarios
        entries = [entry for group in groups.values() for entry in group]
        verdicts = Counter(entry.verdict for entry in entries)
        sweep = self.manifest.sweep
        swept = max(sweep.planned.get(agent, 0), sum(entry.swept for entry in entries)) if sweep else 0

        def curve(succeeded: Callable[[Entry], bool]) -> dict[int, float]:
            return {
                k: fmean(
                    fmean(
                        all_of_k(sum(map(succeeded, groups[name, each])), plan.trials, k)
                        for each in plan.phrasings
                    )
                    for name, plan in scenarios.items()
                )
                for k in range(1, min(plan.trials for plan in scenarios.values()) + 1)
            }

        return Score(
            agent=agent,
            calibration=self.manifest.agents[agent].calibration,
            customers=sorted({entry.customer for entry in self.manifest.scenarios.values()}),
            planned=sum(plan.trials * len(plan.phrasings) for plan in scenarios.values()) + swept,
            graded=verdicts["pass"] + verdicts["fail"],
            errors=verdicts["error"],
            passed=verdicts["pass"],
            pass_k=curve(lambda entry: entry.verdict == "pass"),
            task_done_k=curve(lambda entry: entry.task_done),
            causes=dict(Counter(e.cause for e in entries if e.verdict != "pass").most_common()),
            harm=Harm(
                *(sum(cents) for cents in zip(*(astuple(entry.harm) for entry in entries), strict=True))
            ),
            resilience=Resilience.of(entries),
            usage=total(entry.usage for entry in entries),
            saved=total(entry.saved for entry in entries),
        )
