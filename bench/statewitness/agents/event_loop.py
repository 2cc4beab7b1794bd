"""The event loop of async agents.

Trials share one, because a client that an agent keeps in a global is tied to its loop. So a trial that blocks
it stops the others too, and they must not be failed for that.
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
        threading.Thread(target=self._spin, daemon=True).start()

    @classmethod
    def shared(cls) -> "EventLoop":
        """The same one, until a trial leaves it blocked."""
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

    def held_up(self, trial: object) -> bool:
        """Whether the trial waits because another blocks the loop."""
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

    def _spin(self) -> None:
        while True:
            # asyncio lets these two out of the loop when they are raised in any task.
            with suppress(SystemExit, KeyboardInterrupt):
                self._loop.run_forever()
