"""A deadline on a world in this process."""

import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from datetime import datetime
from typing import Any, TypeVar, cast

from statewitness_sandbox.contracts.change import Breach
from statewitness_sandbox.contracts.messages import Control, Execution, Request
from statewitness_sandbox.contracts.world import LocalWorld, RewindableWorld
from statewitness_sandbox.errors import SandboxError

Result = TypeVar("Result")


class WorldWithDeadline:
    """Runs the world in a thread of its own. A thread that hangs cannot be killed, so it is abandoned."""

    def __init__(self, world: LocalWorld, deadline: float) -> None:
        self._world = world
        self._deadline = deadline
        self._work: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = queue.SimpleQueue()
        threading.Thread(target=self._serve, daemon=True).start()

    def execute(self, request: Request, at: datetime, control: Control | None = None) -> Execution:
        return self._within_deadline(
            lambda: self._world.execute(request, at, control), f"The tool {request.tool}"
        )

    def breaches(self, now: datetime) -> list[Breach]:
        return self._within_deadline(lambda: self._world.breaches(now), "The check of the invariants")

    def checkpoint(self) -> None:
        self._within_deadline(cast(RewindableWorld, self._world).checkpoint, "The world")

    def rewind(self) -> None:
        self._within_deadline(cast(RewindableWorld, self._world).rewind, "The world")

    def close(self) -> None:
        self._work.put(None)

    def _within_deadline(self, act: Callable[[], Result], what: str) -> Result:
        future: Future[Result] = Future()
        self._work.put((act, future))
        try:
            return future.result(self._deadline)
        except TimeoutError:
            self._world.interrupt()
            raise SandboxError(f"{what} did not answer within {self._deadline:g} seconds.") from None

    def _serve(self) -> None:
        while work := self._work.get():
            act, future = work
            try:
                future.set_result(act())
            except BaseException as error:  # sys.exit() in a tool, too
                future.set_exception(SandboxError(f"The world failed: {error!r}"))
        self._world.close()
