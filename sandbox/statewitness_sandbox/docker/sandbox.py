"""The sandbox that runs each scenario in a fresh container."""

import itertools
import subprocess
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, closing

from statewitness_sandbox.contracts.world import DEADLINE_SECONDS, InitialState, LiveDomain, World
from statewitness_sandbox.docker import owner, watchdog
from statewitness_sandbox.docker.base import fetch_base
from statewitness_sandbox.docker.container import Container
from statewitness_sandbox.docker.engine import ENGINE_SECONDS, client, connect
from statewitness_sandbox.docker.image import Image, image_for
from statewitness_sandbox.docker.world import ContainerWorld
from statewitness_sandbox.errors import BadInput, SandboxError
from statewitness_sandbox.sqlite.initial_state import SqliteState

AHEAD = 3
"""How many containers start before they are needed. With one trial at a time, it halves a run's length."""


class Docker:
    """`notify` is told when an image is pulled or built. `deadline` is the seconds that one call may take."""

    def __init__(
        self, notify: Callable[[str], None] | None = None, *, deadline: float = DEADLINE_SECONDS
    ) -> None:
        self.run = owner.new_run()
        """The value of the label `statewitness.run` on this sandbox's containers."""
        self._notify = notify or (lambda _: None)
        self._deadline = deadline
        self._numbers = itertools.count(1)
        self._starter = ThreadPoolExecutor(AHEAD, "statewitness-start")
        self._remover = ThreadPoolExecutor(8, "statewitness-remove")
        self._lock = threading.Lock()
        self._closed = False
        self._version: str | None = None
        self._watchdog: subprocess.Popen[bytes] | None = None
        self._images: dict[str, Image] = {}
        self._upcoming: dict[InitialState, None] = {}
        self._started_ahead: dict[InitialState, Container] = {}
        self._in_use: dict[InitialState, Container] = {}
        self._removals: list[Future[None]] = []

    def prepare(self, states: Sequence[InitialState]) -> None:
        if not (states := [state for state in states if not isinstance(state.domain, LiveDomain)]):
            return
        for state in states:
            if not isinstance(state, SqliteState):
                raise BadInput(
                    f"The domain {state.domain.name} cannot run in Docker. Use --sandbox embedded."
                )
        with connect() as engine:
            base = fetch_base(engine, self._notify)
            sources = dict.fromkeys(state.source for state in states if state.source not in self._images)
            images = {source: image_for(engine, base, source, self._notify) for source in sources}
        with self._lock:
            self._raise_if_closed()
            self._version = engine.api.api_version
            self._images |= images
            self._watchdog = self._watchdog or watchdog.watch(f"{owner.LABEL}={self.run}")
            firsts = (state.first_draw for state in states)
            self._upcoming |= {
                s: None for s in firsts if s not in self._started_ahead and s not in self._in_use
            }
            self._start_ahead()

    def world(self, state: InitialState) -> AbstractContextManager[World]:
        if isinstance(state.domain, LiveDomain):
            return state.domain.world(state, in_docker=True, deadline=self._deadline)
        if state.source not in self._images:
            self.prepare([state])
        assert isinstance(state, SqliteState)
        container = self._started(state.first_draw)
        try:
            return closing(ContainerWorld(container, next(self._numbers), state))
        except SandboxError:
            if not container.lost:
                raise
        # It died while idle, or in another trial. This one has not begun, so nothing is lost.
        return closing(ContainerWorld(self._started(state.first_draw), next(self._numbers), state))

    def release(self, state: InitialState) -> None:
        with self._lock:
            self._upcoming.pop(state.first_draw, None)
            if container := self._take(state.first_draw):
                self._discard(container)
            self._start_ahead()

    def close(self) -> None:
        """Raises `SandboxError` if the engine did not remove a container."""
        with self._lock:
            self._closed = True
            self._upcoming.clear()
            for state in [*self._in_use, *self._started_ahead]:
                if container := self._take(state):
                    self._discard(container)
        self._remover.shutdown()
        self._starter.shutdown()
        with self._lock:
            removals, self._removals = self._removals, []
            if self._watchdog:
                self._watchdog.kill()
                self._watchdog.communicate()
                self._watchdog = None
        if failures := [str(error) for removal in removals if (error := removal.exception())]:
            raise SandboxError("\n".join([*failures, "When the engine is back, run: statewitness clean"]))

    def _started(self, state: InitialState) -> Container:
        with self._lock:
            self._raise_if_closed()
            self._upcoming.pop(state, None)
            container = self._take(state)
            if container and container.lost:
                self._discard(container)
                container = None
            container = self._in_use[state] = container or self._new(state)
            self._start_ahead()
        container.start()
        return container

    def _start_ahead(self) -> None:
        while self._upcoming and len(self._started_ahead) < AHEAD:
            state = next(iter(self._upcoming))
            del self._upcoming[state]
            self._started_ahead[state] = self._new(state)
            # If this start fails, the scenario's first trial tries again and reports the cause.
            self._starter.submit(self._started_ahead[state].start)

    def _new(self, state: InitialState) -> Container:
        assert isinstance(state, SqliteState)
        # A client each, because a client's connection pools are evicted under many threads.
        engine = client(ENGINE_SECONDS, self._version)
        return Container(engine, self._images[state.source], state, self.run, self._deadline)

    def _take(self, state: InitialState) -> Container | None:
        return self._in_use.pop(state, None) or self._started_ahead.pop(state, None)

    def _discard(self, container: Container) -> None:
        self._removals = [removal for removal in self._removals if not removal.done() or removal.exception()]
        self._removals.append(self._remover.submit(container.remove))

    def _raise_if_closed(self) -> None:
        if self._closed:
            raise SandboxError("The sandbox is closed.")
