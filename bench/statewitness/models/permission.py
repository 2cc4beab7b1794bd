"""Whether the run still wants a request, which may have waited minutes for a retry or a rate limit.

A context variable, so that it reaches the sender through any model that wraps another.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from statewitness.core.history import Ending
from statewitness.models.model import NoReply

_MAY_ASK: ContextVar[Callable[[], bool] | None] = ContextVar("may_ask", default=None)


@contextmanager
def permitted_by(may_ask: Callable[[], bool] | None) -> Iterator[None]:
    """Raises `NoReply` at once if `may_ask` says no."""
    token = _MAY_ASK.set(may_ask)
    try:
        require_permission()
        yield
    finally:
        _MAY_ASK.reset(token)


def require_permission() -> None:
    if (may_ask := _MAY_ASK.get()) and not may_ask():
        raise NoReply(Ending.PROVIDER_ERROR, "The run had stopped, or its budget was spent.")
