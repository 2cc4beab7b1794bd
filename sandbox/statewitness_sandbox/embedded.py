"""The sandbox that runs each world in this process."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, closing

from statewitness_sandbox.stage import Stage
from statewitness_sandbox.world import World


class Embedded:
    def __init__(self) -> None:
        self._databases: dict[Stage, bytes] = {}

    def prepare(self, stages: Sequence[Stage]) -> None:
        """There is nothing to start."""

    def world(self, stage: Stage) -> AbstractContextManager[World]:
        database = self._databases.get(stage) or self._databases.setdefault(stage, stage.database())
        return closing(World(stage.domain, database, stage.seed, stage.now, reuse=True))

    def release(self, stage: Stage) -> None:
        self._databases.pop(stage, None)

    def close(self) -> None:
        self._databases.clear()
