"""Running an agent's command as a process on this machine."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from statewitness.agents.gateway.server import Gateway
from statewitness_sandbox import BadInput

_SUPERVISOR = Path(__file__).with_name("supervisor.py")


@dataclass(frozen=True)
class RunningCommand:
    output: Iterator[bytes]
    """Its stdout and stderr. Ends when it and all its child processes have exited."""
    status: Callable[[], int]
    """Its exit status, once the output has ended. Negative for a signal."""


class HostLauncher:
    def __init__(self, command: Sequence[str]) -> None:
        if not shutil.which(command[0]):
            problem = "is not executable" if Path(command[0]).is_file() else "was not found"
            raise BadInput(
                f"cmd: the command {command[0]!r} {problem}. It is run without a shell; "
                "for variables, pipes or cd, write cmd:sh -c '…'."
            )
        self._command = command

    def prepare(self) -> AbstractContextManager[None]:
        return nullcontext()

    def environment(self, gateway: Gateway) -> dict[str, str]:
        # A company's proxy cannot reach this machine's loopback.
        listed = os.environ.get("no_proxy") or os.environ.get("NO_PROXY") or ""
        direct = "*" if listed.split(",")[0] == "*" else f"{listed},{gateway.host}".lstrip(",")
        return {**os.environ, "no_proxy": direct, "NO_PROXY": direct}

    @contextmanager
    def start(self, environment: Mapping[str, str], urls: Sequence[str]) -> Iterator[RunningCommand]:
        """Kills the whole process tree when the block ends."""
        supervisor = subprocess.Popen(
            [sys.executable, "-I", "-S", _SUPERVISOR, *self._command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            env=environment,
            start_new_session=True,
        )
        assert supervisor.stdin and supervisor.stdout and supervisor.stderr
        status_pipe = supervisor.stdout
        with supervisor:
            try:
                pieces = iter(partial(supervisor.stderr.read, 65536), b"")
                yield RunningCommand(pieces, lambda: int(status_pipe.read() or supervisor.wait()))
            finally:
                supervisor.stdin.close()
                supervisor.wait()
