"""The sandbox that runs each world in this process."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, closing

from statewitness_sandbox.sandbox import DEADLINE_SECONDS
from statewitness_sandbox.stage import Stage
from statewitness_sandbox.watched import Watched
from statewitness_sandbox.world import World


class Embedded:
    def __init__(self, deadline: float = DEADLINE_SECONDS) -> None:
        self._deadline = deadline
        self._databases: dict[Stage, bytes] = {}

    def prepare(self, stages: Sequence[Stage]) -> None:
        """There is nothing to start."""

    def world(self, stage: Stage) -> AbstractContextManager[World | Watched]:
        database = self._databases.get(stage) or self._databases.setdefault(stage, stage.database())
        world = World(stage.domain, database, stage.seed, stage.now, reuse=True)
        # The built-in tools cannot hang, and watching would add a tenth to their trials.
        is_built_in = stage.source.startswith("statewitness_domains.")
        return closing(world if is_built_in or not stage.source else Watched(world, self._deadline))

    def release(self, stage: Stage) -> None:
        self._databases.pop(stage, None)

    def close(self) -> None:
        self._databases.clear()
