"""Playing a run's trials on a Dask cluster. Only this process writes records, so none can be doubled."""

import asyncio
import shutil
import tempfile
import uuid
from collections.abc import Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker, WorkerPlugin, get_worker
from distributed import Worker as DaskWorker

from statewitness.core.options import Options
from statewitness.core.record import Trial
from statewitness.execution.bundle import absolute_spec, bundle, config_file
from statewitness.execution.work_items import Order, moved
from statewitness.execution.worker import Worker
from statewitness.trial.job import Job
from statewitness_sandbox import BadInput
from statewitness_sandbox.errors import SandboxError

_CONNECT_SECONDS = 10


class Cluster:
    def __init__(self, jobs: Sequence[Job], options: Options) -> None:
        if unnamed := next((job.agent for job in jobs if not job.agent.spec), None):
            raise BadInput(f"{unnamed.name} cannot be sent to a cluster. Name it as python:FILE:NAME.")
        self._options = options
        try:
            self._client: Any = Client(options.cluster, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as error:
            raise BadInput(f"No Dask scheduler answers at {options.cluster}: {error}") from None
        portable = options.portable().model_copy(update={"config": config_file(options), "cluster": None})
        self._outpost = Outpost(portable, bundle(jobs, options))
        try:
            self._client.register_plugin(self._outpost)
            self._check(jobs)
        except BaseException:
            self.close()
            raise

    def begin(self, jobs: Sequence[Job], count: int) -> int:
        if "concurrency" in self._options.model_fields_set:
            return self._options.concurrency
        # Twice the workers' threads, so that each has its next trial at hand.
        return max(1, 2 * int(sum(self._client.nthreads().values())))

    def play(self, job: Job, attempt: int) -> Trial:
        # If its worker dies, the scheduler gives the trial to another.
        future = self._client.submit(_play, self._outpost.name, _order(job, attempt), pure=False)
        try:
            trial = Trial.model_validate_json(future.result())
        except BadInput as error:
            raise SandboxError(f"A worker that joined the cluster is refused: {error}") from None
        except (KilledWorker, CancelledError, OSError) as error:
            raise SandboxError(
                f"The cluster lost {job.scenario.id}: {error!r}. The same --out resumes."
            ) from None
        if job.tape:
            job.tape.load(trial.tape)
        return trial

    def release(self, job: Job) -> None:
        """Each worker sees to its own."""

    def close(self) -> None:
        with suppress(Exception):  # the scheduler may be what has gone
            self._client.unregister_worker_plugin(self._outpost.name)
        self._client.close(timeout=2)

    def _check(self, jobs: Sequence[Job]) -> None:
        samples = {(job.scenario.domain, job.agent): job for job in jobs}.values()
        problems = self._client.run(_check, self._outpost.name, [_order(job, 0) for job in samples])
        if not problems:
            raise BadInput(f"The cluster at {self._options.cluster} has no workers.")
        if refused := [f"The worker {address} is refused: {why}" for address, why in problems.items() if why]:
            raise BadInput("\n".join(refused))


class Outpost(WorkerPlugin):
    """Gives each worker, also one that joins later, the run's files and a station of its own."""

    def __init__(self, options: Options, files: dict[Path, bytes]) -> None:
        self.name = f"statewitness-{uuid.uuid4().hex}"
        self._options = options
        self._files = files
        self._station: Worker | BadInput | None = None

    def setup(self, worker: DaskWorker) -> None:
        self.root = Path(tempfile.mkdtemp(prefix="statewitness-", dir=worker.local_directory))
        for path, content in self._files.items():
            copy = moved(path, self.root)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(content)
        config = self._options.config and moved(self._options.config, self.root)
        try:
            self._station = Worker(self._options.model_copy(update={"config": config}))
        except BadInput as error:
            self._station = error

    def teardown(self, worker: DaskWorker) -> None:
        if isinstance(self._station, Worker):
            self._station.close()
        shutil.rmtree(self.root, ignore_errors=True)

    @property
    def station(self) -> Worker:
        if not isinstance(self._station, Worker):
            raise BadInput(str(self._station))
        return self._station


def _order(job: Job, attempt: int) -> Order:
    order = Order.of(job, attempt)
    return replace(order, spec=absolute_spec(order.spec))


def _play(name: str, order: Order) -> bytes:
    outpost = get_worker().plugins[name]
    assert isinstance(outpost, Outpost)
    return outpost.station.play(order.under(outpost.root))


async def _check(name: str, orders: list[Order], dask_worker: DaskWorker) -> str | None:
    outpost = dask_worker.plugins[name]
    assert isinstance(outpost, Outpost)
    try:
        for order in orders:
            # Not on the worker's own loop, which must go on answering while an image is built.
            await asyncio.to_thread(outpost.station.check, order.under(outpost.root))
    except BadInput as error:
        return str(error)
    return None
