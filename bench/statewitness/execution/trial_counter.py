"""Counting a run's trials for the display of progress, over all the rounds of a sweep."""

from collections.abc import Sequence

from statewitness.agents.specs import spends_unseen
from statewitness.core.progress import Stage, Verdicts, begin, watched
from statewitness.core.record import Slot, Trial
from statewitness.store.folder import RunFolder, without_history
from statewitness.trial.job import Job


class TrialCounter:
    """For one thread at a time. A resumed run starts from the stored trials that it will not play again."""

    def __init__(self, folder: RunFolder) -> None:
        self._folder = folder
        self._verdicts = Verdicts()
        self._errors: set[Slot] = set()
        self._stage = Stage("Playing", "trial", verdicts=self._verdicts, spent=lambda: folder.spent)
        if watched.get():
            self._count_stored()
            self._stage.spent()  # the first call may read the folder, which is not for the display's thread
        self.update_total()
        begin(self._stage)

    def _count_stored(self) -> None:
        """Only the failures are read, for their vetoes."""
        index, failures = self._folder.index, []
        for entry in map(index.__getitem__, index):
            self._verdicts.passed += entry.verdict == "pass"
            if entry.verdict == "fail":
                failures.append(entry.offset)
        for trial in self._folder.read_at(sorted(failures), without_history):
            self._verdicts.add(trial)

    def update_total(self) -> None:
        manifest, stage, verdicts = self._folder.manifest, self._stage, self._verdicts
        clean = sum(plan.trials * len(plan.phrasings) for plan in manifest.scenarios.values())
        swept = sum(manifest.sweep.planned.values()) if manifest.sweep else 0
        verdicts.errors = len(self._errors)
        stage.done = verdicts.passed + verdicts.failed + verdicts.errors
        stage.total = clean * len(manifest.agents) + swept
        stage.then = "the faults" if manifest.sweep and not swept else ""

    def begin(self, jobs: Sequence[Job], todo: Sequence[Job]) -> None:
        """An error counts as done, except while it waits to be played again."""
        if not watched.get():
            return
        index, waiting = self._folder.index, {job.slot for job in todo}
        settled = (slot for job in jobs if (slot := job.slot) not in waiting)
        self._errors = (self._errors - waiting) | {slot for slot in settled if index[slot].verdict == "error"}
        self._stage.has_unseen_spending |= any(map(spends_unseen, {job.agent for job in jobs}))
        self.update_total()

    def add(self, trial: Trial) -> None:
        if trial.verdict == "error":
            self._errors.add(trial.slot)
        self._stage.add(trial)
