"""A command as a process of this machine."""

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
class Running:
    output: Iterator[bytes]
    """Its stdout and stderr, until it and all that it started are gone."""
    status: Callable[[], int]
    """Its exit status, once the output has ended. Negative for a signal."""


class OnHost:
    def __init__(self, command: Sequence[str]) -> None:
        if not shutil.which(command[0]):
            problem = "is not executable" if Path(command[0]).is_file() else "was not found"
            raise BadInput(
                f"cmd: the command {command[0]!r} {problem}. It is run without a shell; "
                "for variables, pipes or cd, write cmd:sh -c '…'."
            )
        self._command = command

    def ready(self) -> AbstractContextManager[None]:
        return nullcontext()

    def environment(self, gateway: Gateway) -> dict[str, str]:
        # A company's proxy cannot reach this machine's loopback.
        direct = ",".join(
            filter(None, [os.environ.get("no_proxy") or os.environ.get("NO_PROXY"), gateway.host])
        )
        return {
            **os.environ,
            **dict.fromkeys(["no_proxy", "NO_PROXY"], "*" if "*," in direct[:2] else direct),
        }

    @contextmanager
    def start(self, environment: Mapping[str, str], gateway: Gateway) -> Iterator[Running]:
        """When the block ends, the whole tree of processes is gone."""
        keeper = subprocess.Popen(
            [sys.executable, "-I", "-S", _SUPERVISOR, *self._command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            env=environment,
            start_new_session=True,
        )
        assert keeper.stdin and keeper.stdout and keeper.stderr
        report = keeper.stdout
        with keeper:
            try:
                pieces = iter(partial(keeper.stderr.read, 65536), b"")
                yield Running(pieces, lambda: int(report.read() or keeper.wait()))
            finally:
                keeper.stdin.close()
                keeper.wait()
