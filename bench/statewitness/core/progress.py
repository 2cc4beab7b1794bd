"""How far a workflow has got. The workflow counts, and a display reads the counts from its own thread."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from statewitness.core.record import Trial
from statewitness.core.usage import Usage


@dataclass
class Verdicts:
    passed: int = 0
    failed: int = 0
    vetoed: int = 0
    """Trials with a veto."""
    errors: int = 0

    def add(self, trial: Trial) -> None:
        self.passed += trial.verdict == "pass"
        self.failed += trial.verdict == "fail"
        self.errors += trial.verdict == "error"
        self.vetoed += any(finding.severity == "veto" for finding in trial.findings)


@dataclass
class Stage:
    name: str
    unit: str = ""
    """What is counted, if anything is."""
    total: int = 0
    done: int = 0
    fresh: int = 0
    """How many were done since `started`. Those of an earlier command say nothing of the pace."""
    verdicts: Verdicts | None = None
    spent: Callable[[], Usage] = Usage
    has_unseen_spending: bool = False
    """True if an agent may use models of its own."""
    then: str = ""
    """What is to follow, whose size is not known yet."""
    started: float = field(default_factory=time.monotonic)

    def add(self, trial: Trial) -> None:
        self.add_earlier(trial)
        self.fresh += 1

    def add_earlier(self, trial: Trial | None) -> None:
        """One that took no work, since an earlier command did it. None if it has no record."""
        if trial and self.verdicts:
            self.verdicts.add(trial)
        self.done += 1

    @property
    def seconds_left(self) -> float | None:
        """At the pace so far. None until there is one."""
        if not self.fresh:
            return None
        return max(self.total - self.done, 0) * (time.monotonic() - self.started) / self.fresh


@dataclass
class Meter:
    stage: Stage = field(default_factory=lambda: Stage("Preparing"))
    started: float = field(default_factory=time.monotonic)


watched: ContextVar[Meter | None] = ContextVar("meter", default=None)
"""The meter that is being displayed, if any. As with logging, a workflow need not pass it to its parts."""


def begin(stage: Stage) -> Stage:
    if meter := watched.get():
        meter.stage = stage
    return stage


@contextmanager
def counted(
    name: str, unit: str, callback: Callable[[int, int], None], total: int = 0
) -> Iterator[Callable[[int, int], None]]:
    """A stage before the trials. What it yields takes the numbers done and in all, and passes them on."""
    stage = begin(Stage(name, unit, total))

    def count(done: int, total: int) -> None:
        stage.total, stage.done, stage.fresh = total, done, done
        callback(done, total)

    yield count
    begin(Meter().stage)
