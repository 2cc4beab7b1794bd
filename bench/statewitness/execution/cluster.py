"""Playing a run's trials on a Dask cluster. Only this process writes records, so none is written twice."""

import asyncio
import shutil
import tempfile
import uuid
from collections.abc import Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker, WorkerPlugin, get_worker
from distributed import Worker as DaskWorker

from statewitness.core.options import Options
from statewitness.core.record import Trial
from statewitness.execution.cluster_channel import ClientChannel, WorkerChannel
from statewitness.execution.reply_stores import RemoteStore, answer_call
from statewitness.execution.user_files import config_file, user_files
from statewitness.execution.work_items import WorkItem
from statewitness.execution.worker import Worker
from statewitness.models.reply_store import ReplyStore
from statewitness.trial.job import Job
from statewitness_sandbox import BadInput
from statewitness_sandbox.errors import SandboxError

_CONNECT_SECONDS = 10
_NO_WORKER_SECONDS = 20


class ClusterExecutor:
    def __init__(self, jobs: Sequence[Job], options: Options) -> None:
        if unnamed := next((job.agent for job in jobs if not job.agent.spec), None):
            raise BadInput(f"{unnamed.name} cannot be sent to a cluster. Name it as python:FILE:NAME.")
        self._options = options
        try:
            self._client: Any = Client(options.cluster, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as error:
            raise BadInput(f"No Dask scheduler answers at {options.cluster}: {error}") from None
        portable = options.portable().model_copy(update={"config": config_file(options), "cluster": None})
        self._plugin = RunPlugin(portable, user_files(jobs, options))
        try:
            self._channel = ClientChannel(self._client, self._plugin.name)
            self._client.register_plugin(self._plugin)
            self._check(jobs)
        except BaseException:
            self.close()
            raise

    def begin(self, jobs: Sequence[Job]) -> int:
        if "concurrency" in self._options.model_fields_set:
            return self._options.concurrency
        # Twice the workers' threads, so that each has its next trial queued.
        return max(1, 2 * int(sum(self._client.nthreads().values())))

    def play(self, job: Job, attempt: int, store: ReplyStore) -> Trial:
        try:
            with self._channel.answering(partial(answer_call, store)) as trial_id:
                # If its worker dies, the scheduler gives the trial to another, which loads the store afresh.
                item = _work_item(job, attempt)
                future = self._client.submit(_play, self._plugin.name, item, trial_id, pure=False)
                return Trial.model_validate_json(self._result(future))
        except BadInput as error:
            raise SandboxError(f"A worker that joined the cluster is refused: {error}") from None
        except (KilledWorker, CancelledError, OSError) as error:
            raise SandboxError(
                f"The cluster lost {job.scenario.id}: {error!r}. The same --out resumes."
            ) from None

    def _result(self, future: Any) -> bytes:
        """The scheduler would wait for ever for a new worker, once the last has died."""
        without_workers = 0
        while without_workers < _NO_WORKER_SECONDS:
            with suppress(TimeoutError):
                line: bytes = future.result(timeout=1)
                return line
            without_workers = 0 if self._client.nthreads() else without_workers + 1
        raise SandboxError(
            f"The cluster has had no worker for {_NO_WORKER_SECONDS} s. The same --out resumes."
        )

    def release(self, job: Job) -> None:
        """Workers release their own scenarios."""

    def close(self) -> None:
        with suppress(Exception):  # the scheduler may have died
            self._client.unregister_worker_plugin(self._plugin.name)
        self._client.close(timeout=2)

    def _check(self, jobs: Sequence[Job]) -> None:
        samples = {(job.scenario.domain, job.agent): job for job in jobs}.values()
        problems = self._client.run(_check, self._plugin.name, [_work_item(job, 0) for job in samples])
        if not problems:
            raise BadInput(f"The cluster at {self._options.cluster} has no workers.")
        if refused := [f"The worker {address} is refused: {why}" for address, why in problems.items() if why]:
            raise BadInput("\n".join(refused))


class RunPlugin(WorkerPlugin):
    """Gives each Dask worker, including one that joins later, the run's files and a `Worker`."""

    def __init__(self, options: Options, files: dict[Path, bytes]) -> None:
        self.name = f"statewitness-{uuid.uuid4().hex}"
        self._options = options
        self._files = files
        self._worker: Worker | BadInput | None = None

    def setup(self, worker: DaskWorker) -> None:
        self.channel = WorkerChannel(worker)
        self._root = Path(tempfile.mkdtemp(prefix="statewitness-", dir=worker.local_directory))
        for path, content in self._files.items():
            copy = self.local_path(path)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(content)
        config = self._options.config and self.local_path(self._options.config)
        try:
            self._worker = Worker(self._options.model_copy(update={"config": config}))
        except BadInput as error:
            self._worker = error

    def teardown(self, worker: DaskWorker) -> None:
        self.channel.close()
        if isinstance(self._worker, Worker):
            self._worker.close()
        shutil.rmtree(self._root, ignore_errors=True)

    def local_path(self, path: Path) -> Path:
        return self._root.joinpath(*path.parts[1:])

    @property
    def worker(self) -> Worker:
        if not isinstance(self._worker, Worker):
            raise BadInput(str(self._worker))
        return self._worker


def _work_item(job: Job, attempt: int) -> WorkItem:
    return WorkItem.of(job, attempt).with_paths(Path.resolve)


def _play(name: str, item: WorkItem, trial_id: str) -> bytes:
    plugin = get_worker().plugins[name]
    assert isinstance(plugin, RunPlugin)
    store = RemoteStore(partial(plugin.channel.send, trial_id))
    return plugin.worker.play(item.with_paths(plugin.local_path), store)


async def _check(name: str, items: list[WorkItem], dask_worker: DaskWorker) -> str | None:
    plugin = dask_worker.plugins[name]
    assert isinstance(plugin, RunPlugin)
    try:
        for item in items:
            # Not on the worker's own loop, which must go on answering while an image is built.
            await asyncio.to_thread(plugin.worker.check, item.with_paths(plugin.local_path))
    except BadInput as error:
        return str(error)
    return None
