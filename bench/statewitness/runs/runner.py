"""Playing a run's trials, several at once."""

import logging
import queue
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from statewitness.runs.folder import RunFolder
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


def execute(
    jobs: Sequence[Job], plan: Manifest, folder: RunFolder, concurrency: int, progress: Progress
) -> None:
    """Play each job that the folder lacks, or holds only as an error."""
    with open_sandbox(plan.sandbox) as sandbox, folder.recording(plan) as recorder:
        held = folder.entries
        todo = [job for job in jobs if job.slot not in held or held[job.slot].verdict == "error"]
        left = Counter(job.scenario.stage for job in todo)
        sandbox.prepare(list(left))
        lock = threading.Lock()

        def work(job: Job) -> None:
            earlier = held.get(job.slot)
            recorder.add(play(job, sandbox, earlier.attempt + 1 if earlier else 0))
            with lock:
                left[job.scenario.stage] -= 1
                was_last = not left[job.scenario.stage]
            if was_last:
                sandbox.release(job.scenario.stage)

        _in_threads(work, todo, concurrency, lambda done: progress(len(jobs) - len(todo) + done, len(jobs)))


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
