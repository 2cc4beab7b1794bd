"""The adapter's processes: one for each trial that is under way, kept for the next."""

import threading
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from statewitness_sandbox.benchmark.process import AdapterProcess, Launch
from statewitness_sandbox.benchmark.protocol import Description
from statewitness_sandbox.errors import BadInput, SandboxError


class AdapterPool:
    """Safe to use from many threads. Unless it is closed sooner, it lasts until the process exits."""

    def __init__(self, launch: Launch, description: Description | None = None) -> None:
        """Each process must give that description, or else the one that the first gives."""
        self.description = description
        self._launch = launch
        self._lock = threading.Lock()
        self._idle: list[AdapterProcess] = []
        self._has_started = False
        self._stack = ExitStack()
        self.close = weakref.finalize(self, self._stack.close)

    @contextmanager
    def borrow(self, deadline: float) -> Iterator[AdapterProcess]:
        with self._lock:
            process = self._idle.pop() if self._idle else None
        process = process if process and process.is_running else self._start()
        process.deadline = deadline
        try:
            yield process
        except BaseException:
            process.close()  # its answer to a request may still be on the way
            raise
        with self._lock:
            self._idle.append(process)

    def _start(self) -> AdapterProcess:
        try:
            process = AdapterProcess(self._launch)
            with self._lock:
                self._stack.callback(process.close)
            if not self.close.alive:
                raise process.error("The run was stopped.")
            self._require_same(process, process.ask(Description, "describe"))
        except SandboxError as error:
            if self._has_started:
                raise
            raise BadInput(str(error)) from None  # it would fail again for every scenario
        self._has_started = True
        return process

    def _require_same(self, process: AdapterProcess, given: Description) -> None:
        self.description = imported = self.description or given
        if changed := [name for name, value in given if value != getattr(imported, name)]:
            raise process.error(
                f"{imported.name} is not as it was when the suite was imported: it has another "
                f"`{changed[0]}`. Targets come from its code, so import it again."
            )
