"""Following the commands of one application: what they print, and whether they are still running."""

import threading
from contextlib import suppress

from statewitness_sandbox.errors import SandboxError
from statewitness_sandbox.processes import RunningCommand

_KEPT_BYTES = 8000


class Output:
    def __init__(self) -> None:
        self._tail = b""
        self._failure: str | None = None
        self._lock = threading.Lock()
        self._ended = threading.Event()

    def follow(self, name: str, command: RunningCommand) -> None:
        threading.Thread(target=self._read, args=(name, command), daemon=True).start()

    def failure(self) -> str | None:
        return self._failure

    def wait(self, seconds: float) -> str | None:
        """The `failure`, once a command has ended and all its output is in the log."""
        self._ended.wait(seconds)
        return self._failure

    def log(self) -> str:
        # The cut may have left half a credential, which masking would not know.
        whole = self._tail if len(self._tail) < _KEPT_BYTES else self._tail.partition(b"\n")[2]
        return whole.decode(errors="replace").strip()

    def _read(self, name: str, command: RunningCommand) -> None:
        with suppress(OSError, ValueError):  # it was stopped, and its pipes are closed
            for piece in command.output:
                with self._lock:
                    self._tail = (self._tail + piece)[-_KEPT_BYTES:]
            try:
                failure = f"{name} exited with status {command.status()}."
            except SandboxError as error:
                failure = f"{name} was lost: {error}"
            self._failure = self._failure or failure
        self._ended.set()
