"""The event loop of one trial's requests.

Words and calls come over different connections. So that no call overtakes words that arrived before it,
the gateway first waits until this loop has nothing left to read.
"""

import asyncio
import selectors
import threading
from collections.abc import Coroutine
from typing import Any, TypeVar

from statewitness.agents.gateway.trial_endpoint import TrialEndpoint
from statewitness.trial.session import Stopped

Result = TypeVar("Result")
_POLL_SECONDS = 0.05
_MOST_CATCH_UP_SECONDS = 5


class _IdleSelector(selectors.DefaultSelector):
    def __init__(self) -> None:
        super().__init__()
        self.waiting: list[threading.Event] = []
        """Each is set once the loop has neither work nor input."""

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if self.waiting and timeout != 0:
            if ready := super().select(0):
                return ready
            self.release()
        return super().select(timeout)

    def release(self) -> None:
        while self.waiting:
            self.waiting.pop().set()


class RequestLoop:
    def __init__(self, endpoint: TrialEndpoint) -> None:
        self._endpoint = endpoint
        self._selector = _IdleSelector()
        self._runner = asyncio.Runner(loop_factory=lambda: asyncio.SelectorEventLoop(self._selector))
        self._loop = self._runner.get_loop()
        self._lock = threading.Lock()
        self._is_reading = False
        endpoint.catch_up = self._catch_up

    def run(self, request: Coroutine[Any, Any, Result]) -> Result:
        """Raises `Stopped` if the trial ends first."""
        self._is_reading = True
        try:
            return self._runner.run(self._while_open(request))
        finally:
            with self._lock:
                self._is_reading = False
                self._selector.release()

    def close(self) -> None:
        self._runner.close()

    async def _while_open(self, request: Coroutine[Any, Any, Result]) -> Result:
        task = asyncio.create_task(request)
        while not (await asyncio.wait([task], timeout=_POLL_SECONDS))[0]:
            if self._endpoint.closed.is_set():
                task.cancel()
                await asyncio.gather(task, return_exceptions=True)
                raise Stopped
        return task.result()

    def _catch_up(self) -> None:
        idle = threading.Event()
        with self._lock:
            if not self._is_reading:
                return
            # Added between two polls, so that the next one sees whatever has arrived by now.
            self._loop.call_soon_threadsafe(self._selector.waiting.append, idle)
        for _ in range(round(_MOST_CATCH_UP_SECONDS / _POLL_SECONDS)):
            if idle.wait(_POLL_SECONDS) or not self._is_reading:
                return
