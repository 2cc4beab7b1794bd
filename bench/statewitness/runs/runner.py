"""Playing a run's trials, several at once."""

import logging
import queue
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager

from statewitness.agents.agent import Agent
from statewitness.options import Options
from statewitness.runs.brakes import Brakes
from statewitness.runs.folder import Recorder, RunFolder, new_run_path
from statewitness.runs.manifest import Manifest
from statewitness.runs.trial import Job, play
from statewitness_sandbox.embedded import Embedded
from statewitness_sandbox.errors import BadInput, SandboxError, unknown
from statewitness_sandbox.sandbox import Sandbox

log = logging.getLogger(__name__)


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
def attended(jobs: Sequence[Job], sandbox_name: str) -> Iterator[Sandbox]:
    """An open sandbox, with every agent ready for its trials."""
    with open_sandbox(sandbox_name) as sandbox, ExitStack() as stack:
        by_agent: dict[Agent, list[Job]] = defaultdict(list)
        for job in jobs:
            by_agent[job.agent].append(job)
        for agent, its_jobs in by_agent.items():
            stack.enter_context(agent.attend(its_jobs, sandbox))
        yield sandbox


@contextmanager
def running(plan: Manifest, jobs: Sequence[Job], options: Options) -> Iterator["Runner"]:
    folder = RunFolder(options.out or new_run_path())
    with folder.recording(plan) as recorder, attended(jobs, options.sandbox) as sandbox:
        try:
            yield Runner(folder, recorder, sandbox, options)
        finally:
            recorder.close()  # before the sandbox, whose closing would end live trials as errors


class Runner:
    def __init__(self, folder: RunFolder, recorder: Recorder, sandbox: Sandbox, options: Options) -> None:
        self.folder = folder
        self._recorder = recorder
        self._sandbox = sandbox
        self._options = options
        self._brakes = Brakes(options, folder.spent)

    def lacks(self, job: Job) -> bool:
        """Whether the folder has no record of the job, or only an error."""
        entry = self.folder.entries.get(job.slot)
        return entry is None or entry.verdict == "error"

    def play(self, jobs: Sequence[Job]) -> bool:
        """False if some were left unplayed, because a budget was spent or an agent cannot go on."""
        todo = [job for job in jobs if self.lacks(job)]
        left = Counter(job.scenario.stage for job in todo)
        self._sandbox.prepare(list(left))
        lock = threading.Lock()

        def work(job: Job) -> None:
            if not self._brakes.hold(job.agent.name):
                earlier = self.folder.entries.get(job.slot)
                trial = play(job, self._sandbox, earlier.attempt + 1 if earlier else 0)
                self._recorder.add(trial)
                self._brakes.note(trial)
            with lock:
                left[job.scenario.stage] -= 1
                was_last = not left[job.scenario.stage]
            if was_last:
                self._sandbox.release(job.scenario.stage)

        held, options = len(jobs) - len(todo), self._options
        _in_threads(work, todo, options.concurrency, lambda done: options.progress(held + done, len(jobs)))
        return all(job.slot in self.folder.entries for job in jobs)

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
