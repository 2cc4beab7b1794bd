"""Playing a run's trials, several at once."""

import logging
import queue
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from statewitness.runs.folder import Recorder, RunFolder
from statewitness.runs.manifest import Manifest
from statewitness.runs.trial import Job, play
from statewitness_sandbox.embedded import Embedded
from statewitness_sandbox.errors import BadInput, SandboxError, unknown
from statewitness_sandbox.sandbox import Sandbox

log = logging.getLogger(__name__)

Progress = Callable[[int, int], None]
"""Told how many trials have ended, out of how many."""


@contextmanager
def open_sandbox(name: str) -> Iterator[Sandbox]:
    sandbox = _sandbox(name)
    try:
        yield sandbox
    finally:
        try:
            sandbox.close()
        except SandboxError as error:  # a failure to clear up does not undo the results
            log.warning("%s", error)


def _sandbox(name: str) -> Sandbox:
    if name == "embedded":
        return Embedded()
    if name == "docker":
        from statewitness_sandbox.docker.sandbox import Docker  # its SDK is slow to import

        return Docker(notify=log.info)
    raise BadInput(unknown("sandbox", name, ["embedded", "docker"]))


@contextmanager
def running(plan: Manifest, folder: RunFolder, concurrency: int, progress: Progress) -> Iterator["Runner"]:
    with open_sandbox(plan.sandbox) as sandbox, folder.recording(plan) as recorder:
        yield Runner(folder, recorder, sandbox, concurrency, progress)


@dataclass(frozen=True)
class Runner:
    folder: RunFolder
    recorder: Recorder
    sandbox: Sandbox
    concurrency: int
    progress: Progress

    def lacks(self, job: Job) -> bool:
        """Whether the folder has no record of the job, or only an error."""
        entry = self.folder.entries.get(job.slot)
        return entry is None or entry.verdict == "error"

    def play(self, jobs: Sequence[Job]) -> None:
        todo = [job for job in jobs if self.lacks(job)]
        left = Counter(job.scenario.stage for job in todo)
        self.sandbox.prepare(list(left))
        lock = threading.Lock()

        def work(job: Job) -> None:
            earlier = self.folder.entries.get(job.slot)
            self.recorder.add(play(job, self.sandbox, earlier.attempt + 1 if earlier else 0))
            with lock:
                left[job.scenario.stage] -= 1
                was_last = not left[job.scenario.stage]
            if was_last:
                self.sandbox.release(job.scenario.stage)

        held = len(jobs) - len(todo)
        _in_threads(work, todo, self.concurrency, lambda done: self.progress(held + done, len(jobs)))

    def plan_swept(self, counts: Mapping[str, int]) -> None:
        manifest = self.folder.manifest
        assert manifest.sweep
        sweep = manifest.sweep.model_copy(update={"planned": dict(counts)})
        self.folder.describe(manifest.model_copy(update={"sweep": sweep}))


def _in_threads(
    work: Callable[[Job], object], jobs: Sequence[Job], count: int, progress: Callable[[int], None]
) -> None:
    # Daemon threads, not an executor's, which Ctrl-C would have to wait for.
    waiting, stop = iter(jobs), threading.Event()
    ended: queue.SimpleQueue[BaseException | None] = queue.SimpleQueue()

    def worker() -> None:
        try:
            while not stop.is_set() and (job := next(waiting, None)):
                work(job)
                ended.put(None)
        except BaseException as error:
            ended.put(error)

    progress(0)
    try:
        for _ in range(min(count, len(jobs))):
            threading.Thread(target=worker, daemon=True).start()
        for done in range(1, len(jobs) + 1):
            if error := ended.get():
                raise error
            progress(done)
    finally:
        stop.set()
