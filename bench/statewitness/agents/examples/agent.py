"""Runs an example agent by name. It uses the gateway like a `cmd:` agent, but from a thread."""

import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from statewitness.agents.gateway.server import LOOPBACK, Gateway
from statewitness.agents.gateway.trial_endpoint import TrialEndpoint
from statewitness.core.history import Ending
from statewitness.core.options import Options
from statewitness.trial.agent import Adapter, Preflight
from statewitness.trial.session import TrialSession
from statewitness_sandbox.sources import code_digest


class ExampleAgent(Adapter):
    """It needs no probe, because it can call no back end but its trial's."""

    runs_in_workers = never_waits = True

    def __init__(self, name: str, options: Options) -> None:
        program = import_module(f"statewitness.agents.examples.{name}")
        self.name = name
        self.identity = {"code": code_digest(str(program.__file__)), "timeout": f"{options.timeout:g}"}
        self._main = program.main
        self._timeout = options.timeout

    @contextmanager
    def prepare(self, preflight: Preflight) -> Iterator[None]:
        with Gateway(LOOPBACK) as self._gateway:
            yield

    def act(self, session: TrialSession) -> None:
        with self._gateway.endpoint(session) as endpoint:
            threading.Thread(target=self._play, args=(endpoint,), daemon=True).start()
            endpoint.wait(self._timeout)

    def _play(self, endpoint: TrialEndpoint) -> None:
        try:
            self._main(endpoint.url)
        except Exception:
            if not endpoint.closed.is_set():
                endpoint.end(Ending.AGENT_CRASH, traceback.format_exc())
        finally:
            endpoint.closed.set()
