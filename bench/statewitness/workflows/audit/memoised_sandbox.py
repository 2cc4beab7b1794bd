"""Running each request once for each state of a world.

Most of a variant's calls are those of its solution. Not repeating them takes a quarter off an audit.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import cast

from statewitness_sandbox.contracts.change import Breach
from statewitness_sandbox.contracts.messages import Control, Execution, Request
from statewitness_sandbox.contracts.world import InitialState, RewindableWorld, World
from statewitness_sandbox.embedded import Embedded
from statewitness_sandbox.errors import SandboxError


@dataclass(frozen=True, eq=False)
class _Write:
    request: Request
    at: datetime
    control: Control | None
    done: Execution


@dataclass(eq=False)
class _Memo:
    """What a world has answered after one series of writes."""

    writes: tuple[_Write, ...] = ()
    executions: dict[str, tuple[Execution, "_Memo"]] = field(default_factory=dict)
    """Each with the memo of the state that it leads to."""
    breaches: dict[datetime, list[Breach]] = field(default_factory=dict)


class _SharedWorld:
    """The one real world of a starting state, with a checkpoint before each write that it holds."""

    def __init__(self, world: RewindableWorld, state: InitialState) -> None:
        self.start = _Memo()
        self.is_repeatable = True
        self._world = world
        self._tools = state.domain.tools
        self._writes: list[_Write] = []

    def execute(
        self, memo: _Memo, request: Request, at: datetime, control: Control | None
    ) -> tuple[Execution, _Memo]:
        with self._after(memo.writes):
            self._world.checkpoint()
            done, tool = self._world.execute(request, at, control), self._tools.get(request.tool)
            # Even a refused write may have used up an id.
            if (done.changes or not tool or tool.writes) and not (control and control.dry_run):
                self._writes.append(_Write(request, at, control, done))
                return done, _Memo(tuple(self._writes))
            self._world.rewind()
            return done, memo

    def breaches(self, memo: _Memo, now: datetime) -> list[Breach]:
        with self._after(memo.writes):
            return self._world.breaches(now)

    @contextmanager
    def _after(self, writes: Sequence[_Write]) -> Iterator[None]:
        if not self.is_repeatable:
            raise SandboxError("The world cannot be shared.")
        self.is_repeatable = False  # and stays so if the world is lost on the way
        while (held := len(self._writes)) > len(writes) or (
            held and self._writes[-1] is not writes[held - 1]
        ):
            self._world.rewind()
            self._writes.pop()
        for write in writes[held:]:
            self._world.checkpoint()
            self._writes.append(write)
            if self._world.execute(write.request, write.at, write.control) != write.done:
                raise SandboxError(f"{write.request.tool} gave another result the second time.")
        yield
        self.is_repeatable = True


class _MemoisedWorld:
    def __init__(self, shared: _SharedWorld) -> None:
        self._shared = shared
        self._memo = shared.start

    def execute(self, request: Request, at: datetime, control: Control | None = None) -> Execution:
        key, known = repr((vars(request), at, control)), self._memo.executions
        if key not in known:
            known[key] = self._shared.execute(self._memo, request, at, control)
        done, self._memo = known[key]
        return done

    def breaches(self, now: datetime) -> list[Breach]:
        if now not in self._memo.breaches:
            self._memo.breaches[now] = self._shared.breaches(self._memo, now)
        return self._memo.breaches[now]

    def close(self) -> None:
        """The real world stays open for the next trial."""


class MemoisedSandbox:
    """For one thread, and states that `can_rewind`. Its answers stand only if it `is_repeatable` after."""

    def __init__(self, sandbox: Embedded) -> None:
        self._sandbox = sandbox
        self._worlds: dict[InitialState, _SharedWorld] = {}
        self._stack = ExitStack()

    @property
    def is_repeatable(self) -> bool:
        """False if a world was lost, or a write gave two results, as one with a random id does."""
        return all(world.is_repeatable for world in self._worlds.values())

    def prepare(self, states: Sequence[InitialState]) -> None:
        """There is nothing to start."""

    @contextmanager
    def world(self, state: InitialState) -> Iterator[World]:
        if state not in self._worlds:
            real = cast(RewindableWorld, self._stack.enter_context(self._sandbox.world(state)))
            self._worlds[state] = _SharedWorld(real, state)
        yield _MemoisedWorld(self._worlds[state])

    def release(self, state: InitialState) -> None:
        """Worlds last until `close`."""

    def close(self) -> None:
        self._stack.close()
