"""The sandbox that runs each world in this process."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, closing

from statewitness_sandbox.contracts.world import DEADLINE_SECONDS, InitialState, LocalWorld, World
from statewitness_sandbox.deadline import WorldWithDeadline


class Embedded:
    def __init__(self, deadline: float = DEADLINE_SECONDS) -> None:
        self._deadline = deadline
        self._factories: dict[InitialState, Callable[[], LocalWorld]] = {}

    def prepare(self, states: Sequence[InitialState]) -> None:
        """There is nothing to start."""

    def world(self, state: InitialState) -> AbstractContextManager[World]:
        """Built-in tools cannot hang, so they get no deadline. That takes a quarter off a τ retail trial."""
        world = (self._factories.get(state) or self._factories.setdefault(state, state.world_factory()))()
        is_built_in = state.source.startswith("statewitness_domains.")
        return closing(world if is_built_in else WorldWithDeadline(world, self._deadline))

    def release(self, state: InitialState) -> None:
        self._factories.pop(state, None)

    def close(self) -> None:
        self._factories.clear()
