"""Running an agent's command as a process on this machine."""

import os
import shutil
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from statewitness.agents.gateway.server import Gateway
from statewitness_sandbox import BadInput
from statewitness_sandbox.processes import RunningCommand, supervised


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

    def start(
        self, environment: Mapping[str, str], gateway: Gateway
    ) -> AbstractContextManager[RunningCommand]:
        return supervised(self._command, environment)
