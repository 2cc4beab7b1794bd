"""The sandbox that runs each world in this process."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, closing

from statewitness_sandbox.contracts.world import DEADLINE_SECONDS
from statewitness_sandbox.deadline import WorldWithDeadline
from statewitness_sandbox.sqlite.initial_state import InitialState
from statewitness_sandbox.sqlite.world import World


class Embedded:
    def __init__(self, deadline: float = DEADLINE_SECONDS) -> None:
        self._deadline = deadline
        self._databases: dict[InitialState, bytes] = {}

    def prepare(self, initial_states: Sequence[InitialState]) -> None:
        """There is nothing to start."""

    def world(self, initial_state: InitialState) -> AbstractContextManager[World | WorldWithDeadline]:
        database = self._databases.get(initial_state) or self._databases.setdefault(
            initial_state, initial_state.database()
        )
        world = World(initial_state.domain, database, initial_state.seed, initial_state.now, reuse=True)
        # The built-in tools cannot hang, and watching would add a tenth to their trials.
        is_built_in = initial_state.source.startswith("statewitness_domains.")
        return closing(
            world if is_built_in or not initial_state.source else WorldWithDeadline(world, self._deadline)
        )

    def release(self, initial_state: InitialState) -> None:
        self._databases.pop(initial_state, None)

    def close(self) -> None:
        self._databases.clear()
