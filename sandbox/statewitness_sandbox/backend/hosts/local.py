"""An application as processes on this machine."""

import os
import signal
import socket
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from statewitness_sandbox.backend.config import BackendFile
from statewitness_sandbox.backend.databases.interface import Clone, Snapshot
from statewitness_sandbox.backend.hosts.environment import environment_of
from statewitness_sandbox.backend.hosts.output import Output
from statewitness_sandbox.docker import owner
from statewitness_sandbox.errors import BadInput
from statewitness_sandbox.processes import supervised

_OWNER_VARIABLE = "STATEWITNESS_RUN"
"""Marks an application's processes, so that `clean` finds them even if their supervisor was killed."""


class LocalApplication(Output):
    def __init__(self, clone: Clone, port: int) -> None:
        super().__init__()
        self.clone = clone
        self.port = port


class LocalHost:
    def __init__(self, file: BackendFile, folder: Path) -> None:
        self._file = file
        self._directory = folder / file.directory

    @contextmanager
    def run(self, snapshot: Snapshot, stubs: Mapping[str, str]) -> Iterator[LocalApplication]:
        if not self._directory.is_dir():
            raise BadInput(f"`directory` is {self._directory}, and there is no such folder.")
        with snapshot.clone() as clone, ExitStack() as stack:
            application = LocalApplication(clone, _free_port())
            environment = environment_of(self._file, application.port, clone.url, stubs)
            environment[_OWNER_VARIABLE] = owner.new_run()
            for name, command in self._file.commands.items():
                running = supervised(["/bin/sh", "-c", command], environment, self._directory)
                application.follow(name, stack.enter_context(running))
            yield application


def kill_leftover_processes() -> Iterator[str]:
    """Those of dead runs. Only Linux shows another process's environment."""
    mark = f"{_OWNER_VARIABLE}=".encode()
    for file in Path("/proc").glob("[0-9]*/environ"):
        with suppress(OSError):
            runs = [
                entry.removeprefix(mark) for entry in file.read_bytes().split(b"\0") if entry.startswith(mark)
            ]
            if runs and owner.is_alive(runs[0].decode(errors="replace")) is False:
                os.kill(int(file.parent.name), signal.SIGKILL)
                yield f"process {file.parent.name}"


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])
