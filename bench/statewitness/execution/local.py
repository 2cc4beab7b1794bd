"""Spreading a run over this machine's cores, once it shows that the processor is what holds it back."""

import math
import os
import queue
import threading
import time
from collections.abc import Sequence
from concurrent.futures import wait

from statewitness.core.options import Options
from statewitness.core.record import Trial
from statewitness.execution.process import LocalWorker
from statewitness.execution.work_items import Order
from statewitness.models.rate_limit import is_any_paced
from statewitness.trial.job import Job
from statewitness.trial.play import play
from statewitness_sandbox.contracts.world import Sandbox

# A worker takes a second or two to start, which a shorter run would not win back.
_WORTH_SECONDS = 2.5
_TRIAL_PERIOD = 0.25
_BUSY = 0.6
# About as many trials as one process keeps up with, if a model answers each within a second.
_MODEL_TRIALS_A_PROCESS = 250


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Cores:
    """Plays each trial in a worker process if one has a free lane, and otherwise in this one."""

    def __init__(self, sandbox: Sandbox, options: Options) -> None:
        self._sandbox = sandbox
        self._options = options
        # Containers use other cores already, and a model's rate limit is kept in one process.
        spreads = options.sandbox == "embedded" and not is_any_paced()
        self._most = min(options.workers or cores(), options.concurrency) - 1 if spreads else 0
        self._workers: list[LocalWorker] = []
        self._idle: queue.SimpleQueue[LocalWorker] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self._since = (0.0, 0.0)
        self._done = self._total = 0
        self._threads = 1

    def begin(self, jobs: Sequence[Job], count: int) -> int:
        self._sandbox.prepare(list(dict.fromkeys(job.scenario.initial_state for job in jobs)))
        self._since, self._done, self._total = (time.monotonic(), time.process_time()), 0, count
        # Threads that never wait would only take turns, and lose time in doing so.
        all_work = self._options.sandbox == "embedded" and all(map(self._never_waits, jobs))
        self._threads = self._most + 1 if all_work else self._options.concurrency
        # A crowd starts all at once, and a trial that has started cannot be moved.
        if crowd := [job for job in jobs if job.agent.is_a_model and self._can_move(job)]:
            needed = math.ceil(min(self._threads, count) / _MODEL_TRIALS_A_PROCESS) - 1
            with self._lock:
                self._hire(needed)
            wait([worker.check(Order.of(crowd[0], 0)) for worker in self._workers])
        return self._threads

    def play(self, job: Job, attempt: int) -> Trial:
        if self._can_move(job):
            self._consider_hiring()
            if trial := self._elsewhere(job, attempt):
                return trial
        return play(job, self._sandbox, attempt)

    def release(self, job: Job) -> None:
        self._sandbox.release(job.scenario.initial_state)

    def close(self) -> None:
        with self._lock:
            self._most = 0
            for worker in self._workers:
                worker.close()

    def _never_waits(self, job: Job) -> bool:
        by_script = self._options.customer in (None, "scripted", "ticket")
        return job.agent.never_waits and not job.judge and by_script

    def _can_move(self, job: Job) -> bool:
        # Trials that share a tape must be in one process to pay for each reply only once.
        shares_replies = job.tape and job.agent.is_a_model
        return bool(self._most and job.agent.spec and job.agent.movable and not shares_replies)

    def _consider_hiring(self) -> None:
        with self._lock:
            self._done += 1
            elapsed, used = time.monotonic() - self._since[0], time.process_time() - self._since[1]
            if self._workers or elapsed < _TRIAL_PERIOD or used < _BUSY * elapsed:
                return
            remaining = used / self._done * (self._total - self._done)
            self._hire(int(remaining / _WORTH_SECONDS))

    def _hire(self, wanted: int) -> None:
        if not self._workers and (hires := min(self._most, wanted)) > 0:
            lanes = max(min(self._threads, self._total) // (hires + 1), 1)
            self._workers += [LocalWorker(self._options, lanes) for _ in range(hires)]
            for worker in self._workers * lanes:
                self._idle.put(worker)

    def _elsewhere(self, job: Job, attempt: int) -> Trial | None:
        try:
            worker = self._idle.get_nowait()
        except queue.Empty:
            return None
        if (line := worker.play(Order.of(job, attempt))) is None:
            return None
        self._idle.put(worker)
        return Trial.model_validate_json(line)
