"""Playing a run's trials, several at once."""

import queue
import threading
from array import array
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from importlib.util import find_spec
from typing import Protocol

from statewitness.core.options import Options
from statewitness.core.record import Trial
from statewitness.execution.budget import BudgetGuard
from statewitness.execution.crowding import crowded
from statewitness.execution.jobs import pairings
from statewitness.execution.local import Cores
from statewitness.execution.sandboxes import attended
from statewitness.store.folder import Recorder, RunFolder, new_run_path
from statewitness.store.manifest import Manifest
from statewitness.trial.job import Job
from statewitness_sandbox.contracts.world import InitialState
from statewitness_sandbox.errors import BadInput


class Players(Protocol):
    """Where a run's trials are played."""

    def begin(self, jobs: Sequence[Job], count: int) -> int:
        """Get ready for this many trials of these `pairings`, and say how many threads should play them."""

    def play(self, job: Job, attempt: int) -> Trial: ...

    def release(self, job: Job) -> None:
        """The last trial of the job's scenario has ended."""


@contextmanager
def running(plan: Manifest, jobs: Sequence[Job], options: Options) -> Iterator["Runner"]:
    folder = RunFolder(options.out or new_run_path())
    with folder.recording(plan) as recorder, _players(pairings(jobs), options) as players:
        try:
            yield Runner(folder, recorder, players, options)
        finally:
            recorder.close()  # before the sandbox, whose closing would end live trials as errors


@contextmanager
def _players(jobs: Sequence[Job], options: Options) -> Iterator[Players]:
    if not options.cluster:
        with attended(jobs, options) as sandbox, closing(Cores(sandbox, options)) as cores:
            yield cores
        return
    if not find_spec("distributed"):
        raise BadInput("--cluster needs an extra: pip install 'statewitness[cluster]'")
    from statewitness.execution.cluster import Cluster

    with closing(Cluster(jobs, options)) as cluster:
        yield cluster


class Runner:
    def __init__(self, folder: RunFolder, recorder: Recorder, players: Players, options: Options) -> None:
        self.folder = folder
        self._recorder = recorder
        self._players = players
        self._options = options
        self._brakes = BudgetGuard(options, folder)

    def lacks(self, job: Job) -> bool:
        """Whether the folder has no record of the job, or only an error."""
        entry = self.folder.ledger.get(job.slot)
        return entry is None or entry.verdict == "error"

    def play(self, jobs: Sequence[Job]) -> bool:
        """False if some were left unplayed, because a budget was spent or an agent cannot go on."""
        todo, left = array("I"), Counter[InitialState]()

        def lacking() -> Iterator[Job]:
            for index, job in enumerate(jobs):
                if self.lacks(job):
                    todo.append(index)
                    left[job.scenario.initial_state] += 1
                    yield job

        threads = self._players.begin(pairings(lacking()), len(todo))
        lock, unplayed = threading.Lock(), threading.Event()

        def work(index: int) -> None:
            job = jobs[index]
            earlier = self.folder.ledger.get(job.slot)
            if not self._brakes.hold(job.agent.name):
                trial = self._players.play(job, earlier.attempt + 1 if earlier else 0)
                self._recorder.add(trial)
                self._brakes.note(trial)
            elif not earlier:
                unplayed.set()
            with lock:
                left[job.scenario.initial_state] -= 1
                was_last = not left[job.scenario.initial_state]
            if was_last:
                self._players.release(job)

        held, options = len(jobs) - len(todo), self._options
        with crowded(min(threads, len(todo))):
            _in_threads(work, todo, threads, lambda done: options.progress(held + done, len(jobs)))
        return not unplayed.is_set()

    def plan_swept(self, counts: Mapping[str, int]) -> None:
        manifest = self.folder.manifest
        assert manifest.sweep
        sweep = manifest.sweep.model_copy(update={"planned": dict(counts)})
        self.folder.describe(manifest.model_copy(update={"sweep": sweep}))


def _in_threads(
    work: Callable[[int], object], jobs: Sequence[int], count: int, progress: Callable[[int], None]
) -> None:
    # Daemon threads, not an executor's, which Ctrl-C would have to wait for.
    waiting, stop = iter(jobs), threading.Event()
    ended: queue.SimpleQueue[BaseException | None] = queue.SimpleQueue()

    def worker() -> None:
        try:
            while not stop.is_set() and (job := next(waiting, None)) is not None:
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
