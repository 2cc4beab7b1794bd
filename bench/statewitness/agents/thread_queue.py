"""Awaiting blocking work without blocking the event loop."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context
from typing import TypeVar

Result = TypeVar("Result")


class ThreadQueue:
    """Runs functions off the event loop, one at a time and in order, so that a seed still decides a trial.

    `asyncio.to_thread` would keep no order, share a few threads among all trials, and delay the process's
    exit until a model that hangs has answered.
    """

    def __init__(self) -> None:
        self._last: threading.Thread | None = None
        self._lock = threading.Lock()

    async def run(self, work: Callable[[], Result]) -> Result:
        """If this is cancelled, work that has started still finishes."""
        future: Future[Result] = Future()
        with self._lock:
            self._last = threading.Thread(
                target=copy_context().run, args=(_run_after, self._last, work, future), daemon=True
            )
            self._last.start()
        return await asyncio.wrap_future(future)

    def join(self) -> None:
        """Wait for all the work that has been given so far."""
        with self._lock:
            last = self._last
        if last:
            last.join()


def _run_after(previous: threading.Thread | None, work: Callable[[], Result], future: Future[Result]) -> None:
    if previous:
        previous.join()
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(work())
        except BaseException as error:  # raised where it is awaited
            future.set_exception(error)
