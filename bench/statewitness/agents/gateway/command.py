"""An agent that is any program. It finds its trial's URLs in its environment, and exits when it is done."""

import shlex
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from statewitness.agents.gateway.external_agent import ExternalAgent
from statewitness.agents.gateway.output import MAX_OUTPUT_BYTES, Output
from statewitness.agents.gateway.process import HostLauncher
from statewitness.agents.gateway.server import LOOPBACK
from statewitness.agents.gateway.trial_endpoint import TrialEndpoint
from statewitness.core.history import Ending
from statewitness.core.options import Options
from statewitness.trial.agent import Preflight
from statewitness_sandbox import BadInput
from statewitness_sandbox.errors import SandboxError
from statewitness_sandbox.processes import RunningCommand

if TYPE_CHECKING:
    from statewitness.agents.gateway.confinement import ContainerLauncher


class CommandAgent(ExternalAgent):
    advice = "Have it send its calls to $STATEWITNESS_URL or $STATEWITNESS_MCP_URL."

    def __init__(self, line: str, options: Options) -> None:
        super().__init__(f"cmd:{line}", options)
        try:
            command = shlex.split(line)
        except ValueError as error:
            raise BadInput(f"{self.name} cannot be split into words: {error}.") from None
        if not command:
            raise BadInput("cmd: needs a command, such as cmd:'python agent.py'.")
        self._launcher: HostLauncher | ContainerLauncher
        if options.agent_image:
            from statewitness.agents.gateway import confinement  # Docker's SDK is slow to import

            self._launcher = confinement.ContainerLauncher(options.agent_image, command, options)
            self.identity = {**self.identity, "image": self._launcher.image}
            self.confined, self.listen = True, LOOPBACK
        else:
            self._launcher = HostLauncher(command)

    @contextmanager
    def prepare(self, preflight: Preflight) -> Iterator[None]:
        with self._launcher.prepare(), super().prepare(preflight):
            yield

    def play(self, endpoint: TrialEndpoint, *, probing: bool) -> None:
        environment = self._launcher.environment(self.gateway)
        environment |= {"STATEWITNESS_URL": endpoint.url, "STATEWITNESS_MCP_URL": endpoint.mcp_url}
        output = Output(environment)
        try:
            with self._launcher.start(environment, self.gateway) as running:
                threading.Thread(
                    target=_watch, args=(running, output, endpoint, probing), daemon=True
                ).start()
                deadline = time.monotonic() + self.timeout
                while not endpoint.closed.wait(min(0.05, self.timeout)) and not (
                    probing and endpoint.session.has_called
                ):
                    if time.monotonic() > deadline:
                        late = f"The agent ran for more than {self.timeout:g} seconds."
                        endpoint.end(Ending.TIME_LIMIT, output.appended_to(late))
                endpoint.closed.set()
        except SandboxError as error:
            endpoint.end(Ending.HARNESS_ERROR, str(error))


def _watch(running: RunningCommand, output: Output, endpoint: TrialEndpoint, probing: bool) -> None:
    """End the trial when the command exits or prints too much. Ignore an exit that we caused."""
    try:
        for piece in running.output:
            output.add(piece)
            if output.is_too_large and not endpoint.closed.is_set():
                excess = f"The agent printed more than {MAX_OUTPUT_BYTES:,} bytes."
                endpoint.end(Ending.OUTPUT_LIMIT, output.appended_to(excess))
        if endpoint.closed.is_set():
            return
        if (status := running.status()) or probing:
            how = f"exited with status {status}" if status >= 0 else f"was killed by signal {-status}"
            endpoint.end(
                Ending.AGENT_CRASH if status else Ending.AGENT_DONE, output.appended_to(f"The agent {how}.")
            )
    except Exception as error:
        if not endpoint.closed.is_set():
            endpoint.end(Ending.HARNESS_ERROR, f"The agent's process was lost: {error}")
    finally:
        endpoint.closed.set()
