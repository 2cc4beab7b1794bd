"""An agent that is any program. It finds its trial's URLs in its environment, and exits when it is done."""

import shlex
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from statewitness.gateway.door import Door
from statewitness.gateway.output import MAX_OUTPUT_BYTES, Output
from statewitness.gateway.outside import OutsideAgent
from statewitness.gateway.process import OnHost, Running
from statewitness.gateway.server import LOOPBACK
from statewitness.history import Ending
from statewitness.options import Options
from statewitness.runs.trial import Job
from statewitness_sandbox import BadInput
from statewitness_sandbox.errors import SandboxError
from statewitness_sandbox.sandbox import Sandbox

if TYPE_CHECKING:
    from statewitness.gateway.confinement import InContainer


class CommandAgent(OutsideAgent):
    advice = "Have it send its calls to $STATEWITNESS_URL or $STATEWITNESS_MCP_URL."

    def __init__(self, line: str, options: Options) -> None:
        super().__init__(f"cmd:{line}", options)
        try:
            command = shlex.split(line)
        except ValueError as error:
            raise BadInput(f"{self.name} cannot be split into words: {error}.") from None
        if not command:
            raise BadInput("cmd: needs a command, such as cmd:'python agent.py'.")
        self._place: OnHost | InContainer
        if options.agent_image:
            from statewitness.gateway import confinement  # Docker's SDK is slow to import

            self._place = confinement.InContainer(options.agent_image, command, options)
            self.identity = {**self.identity, "image": self._place.image}
            self.confined, self.listen = True, LOOPBACK
        else:
            self._place = OnHost(command)

    @contextmanager
    def attend(self, jobs: Sequence[Job], sandbox: Sandbox) -> Iterator[None]:
        with self._place.ready(), super().attend(jobs, sandbox):
            yield

    def play(self, door: Door, *, probing: bool) -> None:
        environment = self._place.environment(self.gateway)
        environment |= {"STATEWITNESS_URL": door.url, "STATEWITNESS_MCP_URL": door.mcp_url}
        output = Output(environment)
        try:
            with self._place.start(environment, self.gateway) as running:
                threading.Thread(target=_follow, args=(running, output, door, probing), daemon=True).start()
                deadline = time.monotonic() + self.timeout
                while not door.shut.wait(min(0.05, self.timeout)) and not (probing and door.called):
                    if time.monotonic() > deadline:
                        late = f"The agent ran for more than {self.timeout:g} seconds."
                        door.end(Ending.TIME_LIMIT, output.after(late))
                door.shut.set()
        except SandboxError as error:
            door.end(Ending.HARNESS_ERROR, str(error))


def _follow(running: Running, output: Output, door: Door, probing: bool) -> None:
    """Shut the door when the command exits or floods. Once the door is shut, its death is our doing."""
    try:
        for piece in running.output:
            output.add(piece)
            if output.floods and not door.shut.is_set():
                flood = f"The agent printed more than {MAX_OUTPUT_BYTES:,} bytes."
                door.end(Ending.OUTPUT_LIMIT, output.after(flood))
        if door.shut.is_set():
            return
        if (status := running.status()) or probing:
            how = f"exited with status {status}" if status >= 0 else f"was killed by signal {-status}"
            door.end(Ending.AGENT_CRASH if status else Ending.AGENT_DONE, output.after(f"The agent {how}."))
    except Exception as error:
        if not door.shut.is_set():
            door.end(Ending.HARNESS_ERROR, f"The agent's process was lost: {error}")
    finally:
        door.shut.set()
