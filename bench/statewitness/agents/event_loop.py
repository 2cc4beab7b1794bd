"""The event loop of async agents.

Trials share one loop, because a client that an agent keeps in a global is tied to its loop. A trial that
blocks the loop therefore stalls the others, which must not be failed for it.
"""

import asyncio
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from contextlib import suppress
from contextvars import ContextVar
from typing import Any, ClassVar
from weakref import WeakKeyDictionary

_BLOCKED_AFTER_SECONDS = 1
_TRIAL: ContextVar[object] = ContextVar("trial")


class EventLoop:
    _shared: ClassVar["EventLoop | None"] = None
    _lock = threading.Lock()

    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._loop.set_task_factory(self._new_task)
        self._trial_of: WeakKeyDictionary[asyncio.Task[Any], object] = WeakKeyDictionary()
        self._running: dict[object, Future[object]] = {}
        self._blocked = False
        threading.Thread(target=self._run_forever, daemon=True).start()

    @classmethod
    def shared(cls) -> "EventLoop":
        """The process's loop. It is replaced if a trial has left it blocked."""
        with cls._lock:
            if cls._shared is None or cls._shared._blocked:
                cls._shared = cls()
            return cls._shared

    def run(self, trial: object, work: Coroutine[Any, Any, object]) -> object:
        _TRIAL.set(trial)
        self._running[trial] = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return self._running[trial].result()
        finally:
            del self._running[trial]

    def is_blocked_by_another(self, trial: object) -> bool:
        answered = threading.Event()
        self._loop.call_soon_threadsafe(answered.set)
        if trial not in self._running or answered.wait(_BLOCKED_AFTER_SECONDS):
            return False
        self._blocked = True
        task = asyncio.current_task(self._loop)
        return task is not None and self._trial_of.get(task) not in (trial, None)

    def cancel(self, trial: object) -> None:
        if future := self._running.get(trial):
            future.cancel()

    def _new_task(self, loop: asyncio.AbstractEventLoop, work: Any, **options: Any) -> asyncio.Task[Any]:
        task = asyncio.Task(work, loop=loop, **options)
        self._trial_of[task] = _TRIAL.get(None)
        return task

    def _run_forever(self) -> None:
        while True:
            # Raised in any task, these two would stop the loop for every trial.
            with suppress(SystemExit, KeyboardInterrupt):
                self._loop.run_forever()
