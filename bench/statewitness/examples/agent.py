"""An example agent under its own name: a thread instead of a process, and the same gateway."""

import threading
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module

from statewitness.agents.agent import Agent
from statewitness.gateway.door import Door
from statewitness.gateway.server import LOOPBACK, Gateway
from statewitness.history import Ending
from statewitness.options import Options
from statewitness.runs.conversation import Conversation
from statewitness.runs.trial import Job
from statewitness.scenario.reader import code_digest
from statewitness_sandbox.sandbox import Sandbox


class ExampleAgent(Agent):
    """It knows no back end but its trial's, so it needs no probe."""

    movable = never_waits = True

    def __init__(self, name: str, options: Options) -> None:
        program = import_module(f"statewitness.examples.{name}")
        self.name = name
        self.identity = {"code": code_digest(str(program.__file__)), "timeout": f"{options.timeout:g}"}
        self._main = program.main
        self._timeout = options.timeout

    @contextmanager
    def attend(self, jobs: Sequence[Job], sandbox: Sandbox) -> Iterator[None]:
        with Gateway(LOOPBACK) as self._gateway:
            yield

    def act(self, conversation: Conversation) -> None:
        with self._gateway.door(conversation) as door:
            threading.Thread(target=self._play, args=(door,), daemon=True).start()
            door.wait(self._timeout)

    def _play(self, door: Door) -> None:
        try:
            self._main(door.url)
        except Exception:
            if not door.shut.is_set():
                door.end(Ending.AGENT_CRASH, traceback.format_exc())
        finally:
            door.shut.set()
