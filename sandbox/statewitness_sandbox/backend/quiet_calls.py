"""Calls that were seen to leave no work behind, so that an audit need not wait after each one again.

An audit plays hundreds of trials of the same few calls. No agent's trial is ever cut short by this.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple, Self

from statewitness_sandbox.contracts.change import Change, Row
from statewitness_sandbox.contracts.messages import Request

_trusted = ContextVar("trusted", default=False)


class CallKind(NamedTuple):
    tool: str
    sent: str
    """A success's caller and arguments. A write to another's row may notify them, unlike one to its own."""
    ok: bool
    changed: frozenset[tuple[str, bool, bool]]
    """Each table, and whether the row was there before and after."""

    @classmethod
    def of(cls, request: Request, caller: Row | None, ok: bool, changes: Iterable[Change]) -> Self:
        changed = frozenset((each.table, bool(each.before), bool(each.after)) for each in changes)
        return cls(request.tool, repr((caller, request.arguments)) if ok else "", ok, changed)


class QuietCalls:
    def __init__(self) -> None:
        self._quiet: set[CallKind] = set()
        self._busy_tools: set[str] = set()

    def learn(self, kind: CallKind, *, was_quiet: bool) -> None:
        """From a whole wait. A success that changed nothing may have queued a job, so it teaches nothing."""
        if not was_quiet:
            self._busy_tools.add(kind.tool)
        elif kind.changed or not kind.ok:
            self._quiet.add(kind)

    def __contains__(self, kind: CallKind) -> bool:
        return kind in self._quiet and kind.tool not in self._busy_tools


@contextmanager
def trusting_quiet_calls() -> Iterator[None]:
    token = _trusted.set(True)
    try:
        yield
    finally:
        _trusted.reset(token)


def trusts_quiet_calls() -> bool:
    return _trusted.get()
