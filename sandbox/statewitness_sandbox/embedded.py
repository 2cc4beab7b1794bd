"""The sandbox that runs each world in this process."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, closing

from statewitness_sandbox.contracts.world import (
    DEADLINE_SECONDS,
    HostedDomain,
    InitialState,
    LocalWorld,
    World,
)
from statewitness_sandbox.deadline import WorldWithDeadline


class Embedded:
    def __init__(self, deadline: float = DEADLINE_SECONDS) -> None:
        self._deadline = deadline
        self._factories: dict[InitialState, tuple[InitialState, Callable[[], LocalWorld]]] = {}
        """For each scenario, only that of its latest draw, since each holds a database."""

    def prepare(self, states: Sequence[InitialState]) -> None:
        """There is nothing to start."""

    def world(self, state: InitialState) -> AbstractContextManager[World]:
        """Built-in tools cannot hang, so they get no deadline. That takes a quarter off a τ retail trial."""
        if isinstance(state.domain, HostedDomain):
            return state.domain.world(state, in_docker=False, deadline=self._deadline)
        latest = self._factories.get(state.first_draw)
        if not latest or latest[0] is not state:
            latest = self._factories[state.first_draw] = (state, state.world_factory())
        world = latest[1]()
        return closing(world if state.is_built_in else WorldWithDeadline(world, self._deadline))

    def release(self, state: InitialState) -> None:
        self._factories.pop(state.first_draw, None)

    def close(self) -> None:
        self._factories.clear()
