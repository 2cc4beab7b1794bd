"""Playing trials on this machine: in this process, and in worker processes if the run is CPU-bound."""

import os
import queue
import threading
import time
from collections.abc import Sequence

from statewitness.core.options import Options
from statewitness.core.record import Trial
from statewitness.execution.process import WorkerProcess
from statewitness.execution.real_clock import starting_now
from statewitness.execution.work_items import WorkItem
from statewitness.models.rate_limit import has_rate_limits
from statewitness.models.reply_store import ReplyStore
from statewitness.trial.job import Job
from statewitness.trial.play import play
from statewitness_sandbox.contracts.world import HostedDomain, LiveDomain, Sandbox

# A run is CPU-bound if, after the warm-up, this process has used at least this share of a core.
_WARM_UP_SECONDS = 0.25
_CPU_BOUND_SHARE = 0.6
# A worker takes a second or two to start, so there is one for each this much work that remains.
_CPU_SECONDS_PER_WORKER = 2.5


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class LocalExecutor:
    """Plays each trial in a worker process if one has a free slot, and otherwise in this process."""

    def __init__(self, sandbox: Sandbox, options: Options) -> None:
        self._sandbox = sandbox
        self._options = options
        self._max_workers = 0
        # Containers use other cores already, and a model's rate limit is kept in one process.
        if options.sandbox == "embedded" and not has_rate_limits():
            self._max_workers = min(options.workers or usable_cores(), options.concurrency) - 1
        self._workers: list[WorkerProcess] = []
        self._free_slots: queue.SimpleQueue[WorkerProcess] = queue.SimpleQueue()
        self._lock = threading.Lock()

    def begin(self, jobs: Sequence[Job]) -> int:
        self._sandbox.prepare(list(dict.fromkeys(job.scenario.initial_state for job in jobs)))
        self._wall_start, self._cpu_start = time.monotonic(), time.process_time()
        self._started, self._total = 0, len(jobs)
        # Trials that never wait gain nothing from more than one thread a process.
        never_wait = self._options.sandbox == "embedded" and all(map(self._never_waits, jobs))
        self._threads = self._max_workers + 1 if never_wait else self._options.concurrency
        return self._threads

    def play(self, job: Job, attempt: int, store: ReplyStore) -> Trial:
        if self._can_use_worker(job):
            self._start_workers_if_cpu_bound()
            if trial := self._play_in_worker(job, attempt, store):
                return trial
        return play(starting_now(job, self._options), self._sandbox, attempt, store)

    def release(self, job: Job) -> None:
        self._sandbox.release(job.scenario.initial_state)

    def close(self) -> None:
        with self._lock:
            self._max_workers = 0
            for worker in self._workers:
                worker.close()

    def _never_waits(self, job: Job) -> bool:
        by_script = self._options.customer in (None, "scripted", "ticket")
        if isinstance(job.scenario.domain, LiveDomain):
            return False
        return job.agent.never_waits and not job.judge and not job.reader and by_script

    def _can_use_worker(self, job: Job) -> bool:
        if isinstance(job.scenario.domain, HostedDomain):
            return False  # its processes use the other cores already
        # Trials that share a reply cache must be in one process, to pay for each reply only once.
        shares_replies = job.reply_cache and job.agent.is_a_model
        return bool(self._max_workers and job.agent.spec and job.agent.runs_in_workers and not shares_replies)

    def _start_workers_if_cpu_bound(self) -> None:
        with self._lock:
            self._started += 1
            wall, cpu = time.monotonic() - self._wall_start, time.process_time() - self._cpu_start
            if self._workers or wall < _WARM_UP_SECONDS or cpu < _CPU_BOUND_SHARE * wall:
                return
            cpu_left = cpu / self._started * (self._total - self._started)
            count = min(self._max_workers, int(cpu_left / _CPU_SECONDS_PER_WORKER))
            self._workers = [WorkerProcess(self._options) for _ in range(count)]
            slots_each = max(min(self._threads, self._total) // (count + 1), 1)
            for worker in self._workers * slots_each:
                self._free_slots.put(worker)

    def _play_in_worker(self, job: Job, attempt: int, store: ReplyStore) -> Trial | None:
        try:
            worker = self._free_slots.get_nowait()
        except queue.Empty:
            return None
        if (record := worker.play(WorkItem.of(job, attempt), store)) is None:
            return None  # the slot is not used again
        self._free_slots.put(worker)
        return Trial.model_validate_json(record)
