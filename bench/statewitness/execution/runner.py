"""Playing a run's trials, several at once."""

import logging
import queue
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from importlib.util import find_spec
from typing import Protocol, TypeVar

from statewitness.core.masking import mask
from statewitness.core.options import Options
from statewitness.core.record import Trial
from statewitness.execution.budget import BudgetGuard
from statewitness.execution.local import LocalExecutor
from statewitness.execution.reply_stores import FolderStore
from statewitness.execution.sandboxes import prepared_sandbox
from statewitness.execution.trial_counter import TrialCounter
from statewitness.models.reply_store import ReplyStore, replies_in
from statewitness.store.folder import Recorder, RunFolder, new_run_path
from statewitness.store.manifest import Manifest
from statewitness.trial.conversation import conversation_in
from statewitness.trial.job import Job
from statewitness_sandbox.contracts.world import HostedDomain, LiveDomain
from statewitness_sandbox.errors import BadInput

log = logging.getLogger(__name__)

Item = TypeVar("Item")


class Executor(Protocol):
    """Where a run's trials are played."""

    def begin(self, jobs: Sequence[Job]) -> int:
        """Prepare for these jobs. Returns how many threads should play them."""

    def play(self, job: Job, attempt: int, store: ReplyStore) -> Trial: ...

    def release(self, job: Job) -> None:
        """The last trial of the job's scenario has ended."""


@contextmanager
def running(plan: Manifest, jobs: Sequence[Job], options: Options) -> Iterator["Runner"]:
    folder = RunFolder(options.out or new_run_path())
    with folder.recording(plan) as recorder, _open_executor(one_per_pairing(jobs), options) as executor:
        runner = Runner(folder, recorder, executor, options)
        try:
            yield runner
            _require_all_changes_seen(jobs, folder)
        finally:
            recorder.close()  # before the sandbox, whose closing would end running trials as errors
    if runner.shows_only_stored_trials:
        manifest = folder.manifest
        when = f"started on {manifest.started:%Y-%m-%d at %H:%M} UTC"
        if manifest.resumed:
            when += f" and last added to on {manifest.resumed:%Y-%m-%d at %H:%M} UTC"
        log.warning(
            "Nothing was played. These are the stored results of %s, %s. To play afresh, use another --out.",
            *(folder.path, when),
        )


def _require_all_changes_seen(jobs: Sequence[Job], folder: RunFolder) -> None:
    """The folder keeps the reason, so that neither a resume nor the gate takes its passes as they stand."""
    for domain in {job.scenario.domain for job in jobs}:
        if isinstance(domain, LiveDomain) and (reason := domain.graded_too_soon()):
            reason = mask(reason)
            folder.describe(folder.manifest.model_copy(update={"graded_too_soon": reason}))
            raise BadInput(reason)


def one_per_pairing(jobs: Sequence[Job]) -> list[Job]:
    """The first job of each agent in each scenario."""
    first: dict[object, Job] = {}
    for job in jobs:
        first.setdefault((job.agent, job.scenario.id), job)
    return list(first.values())


@contextmanager
def _open_executor(jobs: Sequence[Job], options: Options) -> Iterator[Executor]:
    if not options.cluster:
        with prepared_sandbox(jobs, options) as sandbox, closing(LocalExecutor(sandbox, options)) as local:
            yield local
        return
    if any(isinstance(job.scenario.domain, HostedDomain) for job in jobs):
        raise BadInput(
            "A back end or an imported benchmark runs on this machine only. "
            "Use --concurrency in place of --cluster."
        )
    if not find_spec("distributed"):
        raise BadInput("--cluster needs an extra: pip install 'statewitness[cluster]'")
    from statewitness.execution.cluster import ClusterExecutor

    with closing(ClusterExecutor(jobs, options)) as cluster:
        yield cluster


class Runner:
    def __init__(self, folder: RunFolder, recorder: Recorder, executor: Executor, options: Options) -> None:
        self.folder = folder
        self._recorder = recorder
        self._executor = executor
        self.options = options
        self._guard = BudgetGuard(options, folder)
        self._counter = TrialCounter(folder)
        self._on_trial: Callable[[Trial], None] = lambda trial: None
        self.shows_only_stored_trials = any(folder.index)
        """True of a resumed run, until it plays a trial."""

    def needs_trial(self, job: Job) -> bool:
        """Whether the folder has no record of the job, or only an error that playing again could mend."""
        entry = self.folder.index.get(job.slot)
        if entry and entry.needs_reader:
            return job.reader is not None
        return entry is None or entry.verdict == "error"

    def play(self, jobs: Sequence[Job]) -> bool:
        """Play the jobs that need it. False if a spent budget or a halted agent left some unplayed."""
        todo = [job for job in jobs if self.needs_trial(job)]
        self._counter.begin(jobs, todo)
        left = Counter(job.scenario.initial_state.first_draw for job in todo)
        for job in todo:
            if job.reply_cache:  # another trial may need them before this one is played
                job.reply_cache.load(replies_in(self.folder.replies.entries(job.slot)))
        threads = self._executor.begin(todo)
        lock, skipped = threading.Lock(), threading.Event()

        def work(job: Job) -> None:
            earlier = self.folder.index.get(job.slot)
            if trial := self._attempt(job, earlier.attempt + 1 if earlier else 0):
                self._recorder.add(trial)
                with lock:
                    self._note_resume()
                    self._counter.add(trial)
                    self._on_trial(trial)
                self._guard.observe(trial)
            elif not earlier:
                skipped.set()
            with lock:
                left[job.scenario.initial_state.first_draw] -= 1
                was_last = not left[job.scenario.initial_state.first_draw]
            if was_last:
                self._executor.release(job)

        recorded = len(jobs) - len(todo)
        in_threads(work, todo, threads, lambda done: self.options.progress(recorded + done, len(jobs)))
        return not skipped.is_set()

    def _attempt(self, job: Job, attempt: int) -> Trial | None:
        """None if the trial was not started, or was paused on the way."""
        if self._guard.should_skip(job.agent.name):
            return None
        store = FolderStore(self.folder.replies, job.slot, self._guard.is_spent)
        if attempt and (job.reader or job.judge):
            self._restore_conversation(job, store)
        trial = self._executor.play(job, attempt, store)
        if store.write_error:
            raise store.write_error
        if job.reply_cache:
            job.reply_cache.load(trial.tape)  # a worker had only a copy of the cache
        # An agent whose conversation cannot be replayed would get a new try at what it has failed.
        has_conversation = not (trial.ending.is_error or trial.evidence_hidden)
        has_turns = job.agent.is_a_model and not store.lost_a_reply
        failed_for_good = trial.verdict == "fail" and not (has_conversation or has_turns)
        return trial if failed_for_good or not store.has_denied else None

    def _restore_conversation(self, job: Job, store: FolderStore) -> None:
        """A regraded folder has the conversation only in the record. Playing it again would be a new try."""
        is_stored = any(entry.kind == "conversation" for entry in store.load())
        if not is_stored and (entry := conversation_in(next(self.folder.read([job.slot])))):
            store.add(entry)

    def _note_resume(self) -> None:
        if self.shows_only_stored_trials:
            self.shows_only_stored_trials = False
            now = datetime.now(UTC).replace(microsecond=0)
            self.folder.describe(self.folder.manifest.model_copy(update={"resumed": now}))

    def watch(self, on_trial: Callable[[Trial], None]) -> None:
        """It is called with each trial that is recorded from now on, one at a time."""
        self._on_trial = on_trial

    def halt(self, agent: str) -> None:
        self._guard.halt(agent)

    def is_halted(self, agent: str) -> bool:
        return self._guard.is_halted(agent)

    def record_sweep(self, **fields: object) -> None:
        manifest = self.folder.manifest
        assert manifest.sweep
        sweep = manifest.sweep.model_copy(update=fields)
        if sweep != manifest.sweep:
            self.folder.describe(manifest.model_copy(update={"sweep": sweep}))
            self._counter.update_total()


def in_threads(
    work: Callable[[Item], object], jobs: Sequence[Item], count: int, progress: Callable[[int], None]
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
