"""Spreading a run over this machine's cores, once it shows that the processor is what holds it back."""

import os
import queue
import sys
import threading
import time
from collections.abc import Sequence

from statewitness.options import Options
from statewitness.runs.record import Trial
from statewitness.runs.trial import Job, play
from statewitness.workers.orders import Order
from statewitness.workers.process import LocalWorker
from statewitness_sandbox.sandbox import Sandbox

# A worker takes a second or two to start, which a shorter run would not win back.
_WORTH_SECONDS = 2.5
_TRIAL_PERIOD = 0.25
_BUSY = 0.6
# Each thread that waits for the GIL wakes once a switch interval, so hundreds would leave no time for work.
_SWITCH_SECONDS_A_THREAD = 0.0002
_LONGEST_SWITCH_SECONDS = 0.1


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Cores:
    """Plays each trial in an idle worker process if there is one, and otherwise in this one."""

    def __init__(self, sandbox: Sandbox, options: Options) -> None:
        self._sandbox = sandbox
        self._options = options
        # Containers use other cores already, and a model's rate limit and budget are kept in one process.
        spreads = options.sandbox == "embedded" and not options.judge
        self._most = min(options.workers or cores(), options.concurrency) - 1 if spreads else 0
        self._workers: list[LocalWorker] = []
        self._idle: queue.SimpleQueue[LocalWorker] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self._since = (0.0, 0.0)
        self._done = self._total = 0
        self._usual_switch = sys.getswitchinterval()

    def begin(self, jobs: Sequence[Job], count: int) -> int:
        self._sandbox.prepare(list(dict.fromkeys(job.scenario.stage for job in jobs)))
        self._since, self._done, self._total = (time.monotonic(), time.process_time()), 0, count
        # Threads that never wait would only take turns, and lose time in doing so.
        all_work = self._options.sandbox == "embedded" and all(map(self._never_waits, jobs))
        threads = self._most + 1 if all_work else self._options.concurrency
        switch = min(min(threads, count) * _SWITCH_SECONDS_A_THREAD, _LONGEST_SWITCH_SECONDS)
        sys.setswitchinterval(max(switch, self._usual_switch))
        return threads

    def play(self, job: Job, attempt: int) -> Trial:
        if self._can_move(job):
            self._consider_hiring()
            if trial := self._elsewhere(job, attempt):
                return trial
        return play(job, self._sandbox, attempt)

    def release(self, job: Job) -> None:
        self._sandbox.release(job.scenario.stage)

    def close(self) -> None:
        sys.setswitchinterval(self._usual_switch)
        with self._lock:
            self._most = 0
            for worker in self._workers:
                worker.close()

    def _never_waits(self, job: Job) -> bool:
        return job.agent.never_waits and not job.judge and self._has_no_model_customer

    @property
    def _has_no_model_customer(self) -> bool:
        return self._options.customer in (None, "scripted", "ticket")

    def _can_move(self, job: Job) -> bool:
        return bool(self._most and job.agent.spec and job.agent.movable and self._has_no_model_customer)

    def _consider_hiring(self) -> None:
        with self._lock:
            self._done += 1
            elapsed, used = time.monotonic() - self._since[0], time.process_time() - self._since[1]
            if self._workers or elapsed < _TRIAL_PERIOD or used < _BUSY * elapsed:
                return
            remaining = used / self._done * (self._total - self._done)
            for _ in range(min(self._most, int(remaining / _WORTH_SECONDS))):
                self._workers.append(LocalWorker(self._options))
                self._idle.put(self._workers[-1])

    def _elsewhere(self, job: Job, attempt: int) -> Trial | None:
        try:
            worker = self._idle.get_nowait()
        except queue.Empty:
            return None
        if (line := worker.play(Order.of(job, attempt))) is None:
            return None
        self._idle.put(worker)
        return Trial.model_validate_json(line)
