"""Running each request once for each state of a world.

Most of a variant's calls are those of its solution. Not repeating them takes a quarter off an audit.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import datetime

from statewitness_sandbox.contracts.change import Breach
from statewitness_sandbox.contracts.messages import Control, Execution, Request
from statewitness_sandbox.contracts.world import InitialState, Sandbox, World


@dataclass
class _Memo:
    """What a world has answered after one series of writes."""

    executions: dict[str, tuple[Execution, "_Memo"]] = field(default_factory=dict)
    """Each with the memo of the state that it leads to."""
    breaches: dict[datetime, list[Breach]] = field(default_factory=dict)


class MemoisedSandbox:
    """For one thread. Its answers stand only while `is_repeatable`, so check that afterwards."""

    def __init__(self, sandbox: Sandbox) -> None:
        self.is_repeatable = True
        """False once a write has given another result the second time, as one with a random id does."""
        self.inner = sandbox
        self._memos: dict[InitialState, _Memo] = {}

    def prepare(self, states: Sequence[InitialState]) -> None:
        self.inner.prepare(states)

    @contextmanager
    def world(self, state: InitialState) -> Iterator[World]:
        with ExitStack() as stack:
            yield _LazyWorld(self, state, self._memos.setdefault(state, _Memo()), stack)

    def release(self, state: InitialState) -> None:
        self._memos.pop(state, None)
        self.inner.release(state)

    def close(self) -> None:
        self.inner.close()


class _LazyWorld:
    """Opens a real world, and makes the writes so far in it, only for a request that is new."""

    def __init__(self, sandbox: MemoisedSandbox, state: InitialState, memo: _Memo, stack: ExitStack) -> None:
        self._sandbox = sandbox
        self._state = state
        self._memo = memo
        self._stack = stack
        self._real: World | None = None
        self._skipped: list[tuple[Request, datetime, Control | None, Execution]] = []

    def execute(self, request: Request, at: datetime, control: Control | None = None) -> Execution:
        key, memo = repr((vars(request), at, control)), self._memo
        if key in memo.executions:
            done, self._memo = memo.executions[key]
            if self._memo is not memo:
                self._skipped.append((request, at, control, done))
            return done
        done = self._caught_up().execute(request, at, control)
        tool = self._state.domain.tools.get(request.tool)
        # Even a refused write may have used up an id.
        if (done.changes or not tool or tool.writes) and not (control and control.dry_run):
            self._memo = _Memo()
        memo.executions[key] = done, self._memo
        return done

    def breaches(self, now: datetime) -> list[Breach]:
        if now not in self._memo.breaches:
            self._memo.breaches[now] = self._caught_up().breaches(now)
        return self._memo.breaches[now]

    def close(self) -> None:
        self._stack.close()

    def _caught_up(self) -> World:
        self._real = self._real or self._stack.enter_context(self._sandbox.inner.world(self._state))
        skipped, self._skipped = self._skipped, []
        for request, at, control, done in skipped:
            if self._real.execute(request, at, control) != done:
                self._sandbox.is_repeatable = False
        return self._real
