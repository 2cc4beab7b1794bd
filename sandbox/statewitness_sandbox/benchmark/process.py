"""An adapter's process: one line of JSON to it for each request, and one back."""

import json
import os
import socket
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from statewitness_sandbox.backend.hosts.output import Output
from statewitness_sandbox.benchmark.protocol import Reply, Rows, Snapshot
from statewitness_sandbox.errors import SandboxError
from statewitness_sandbox.processes import supervised

Expected = TypeVar("Expected", bound=Reply)

_ALWAYS_INHERITED = ("PATH", "HOME", "LANG", "TMPDIR")
_MAX_REPLY_BYTES = 2**28
_EXIT_SECONDS = 2


@dataclass(frozen=True)
class Launch:
    command: Sequence[str]
    directory: Path
    env: Mapping[str, str]
    inherit: Sequence[str]
    start_seconds: float

    def environment(self) -> dict[str, str]:
        """Not all of ours, since a tool may run what the agent wrote, and would show it our keys."""
        names = (*_ALWAYS_INHERITED, *self.inherit)
        return {name: os.environ[name] for name in names if name in os.environ} | dict(self.env)


class AdapterProcess:
    """It serves one task at a time. Once a method has raised `SandboxError`, it is stopped."""

    def __init__(self, launch: Launch) -> None:
        if not launch.directory.is_dir():
            raise SandboxError(f"The adapter is to run in {launch.directory}, and there is no such folder.")
        self.deadline = launch.start_seconds
        self._is_stopped = False
        self._output = Output()
        self._rows: Rows = {}
        self._unread = bytearray()
        self._stack = ExitStack()
        ours, theirs = socket.socketpair()
        self._socket = self._stack.enter_context(ours)
        with theirs:
            running = supervised(launch.command, launch.environment(), launch.directory, theirs.fileno())
            self._running = self._stack.enter_context(running)
        self._output.follow("It", self._running)

    @property
    def is_running(self) -> bool:
        return not (self._is_stopped or self._output.failure())

    def ask(self, expected: type[Expected], op: str, **fields: object) -> Expected:
        what = " ".join(map(str, filter(None, [op, fields.get("tool"), fields.get("task")])))
        line = self._exchange(json.dumps({"op": op, **fields}).encode() + b"\n", what)
        try:
            # NaN differs from itself, so a row that held it would seem to change at every call.
            reply = json.loads(line, parse_constant=str)
        except (ValueError, RecursionError):
            start = line[:200].decode(errors="replace")
            raise self.error(
                f"The adapter answered `{what}` with {start!r}, which is not JSON. "
                "All else that it prints must go to stderr."
            ) from None
        if isinstance(reply, dict) and "error" in reply:
            raise self.error(f"The adapter failed at `{what}`: {reply['error']}")
        try:
            return expected.model_validate(reply)
        except ValidationError as error:
            problem = error.errors()[0]
            where = ".".join(map(str, problem["loc"])) or "the top"
            raise self.error(
                f"The adapter's answer to `{what}` is wrong at {where}: {problem['msg']}."
            ) from None

    def snapshot(self) -> Rows:
        """A table that the adapter says is unchanged is the same object as before."""
        tables = self.ask(Snapshot, "snapshot").tables
        if never := [name for name, rows in tables.items() if rows is None and name not in self._rows]:
            raise self.error(f"The adapter says that {never[0]} is unchanged, and has not given its rows.")
        self._rows = {name: self._rows[name] if rows is None else rows for name, rows in tables.items()}
        return self._rows

    def error(self, problem: str) -> SandboxError:
        """Stops the process, and adds its log."""
        self._is_stopped = True
        self._running.stop()
        self._output.wait(_EXIT_SECONDS)
        self.close()
        log = self._output.log()
        return SandboxError(problem.rstrip() + (f"\nThe end of its log:\n{log}" if log else ""))

    def close(self) -> None:
        self._is_stopped = True
        self._stack.close()

    def _exchange(self, request: bytes, what: str) -> bytes:
        if self._is_stopped:
            raise SandboxError("The adapter has been stopped.")
        until, searched = time.monotonic() + self.deadline, 0
        try:
            self._socket.settimeout(self.deadline)
            self._socket.sendall(request)
            while (end := self._unread.find(b"\n", searched)) < 0:
                if (searched := len(self._unread)) > _MAX_REPLY_BYTES:
                    raise self.error(f"The adapter's answer to `{what}` exceeds {_MAX_REPLY_BYTES:,} bytes.")
                self._socket.settimeout(max(until - time.monotonic(), 0.001))
                if not (piece := self._socket.recv(2**20)):
                    raise ConnectionResetError
                self._unread += piece
        except TimeoutError:
            raise self.error(
                f"The adapter did not answer `{what}` within {self.deadline:g} seconds."
            ) from None
        except OSError:
            status = self._output.wait(_EXIT_SECONDS) or ""
            raise self.error(f"The adapter stopped before it answered `{what}`. {status}") from None
        line, self._unread = bytes(self._unread[:end]), self._unread[end + 1 :]
        return line
