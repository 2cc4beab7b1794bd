"""The span of a workflow, which shares its running applications and then stops them.

A workflow reads its suite and opens a sandbox several times, and an application takes seconds to start.
"""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, contextmanager
from functools import wraps
from typing import Any, ParamSpec, Protocol, TypeVar


class _Closable(Protocol):
    @property
    def close(self) -> Callable[[], object]: ...


Shared = TypeVar("Shared", bound=_Closable)
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_lock = threading.RLock()
_sandboxes: list[str] = []
"""That of each workflow under way."""
_shared: dict[Hashable, Any] = {}


@contextmanager
def applications(sandbox: str) -> Iterator[None]:
    """Those that are started in this block stop when it and any that overlap it have ended."""
    with _lock:
        _sandboxes.append(sandbox)
    try:
        yield
    finally:
        with ExitStack() as stack, _lock:
            _sandboxes.remove(sandbox)
            while _shared and not _sandboxes:
                stack.callback(_shared.popitem()[1].close)


def stops_applications(workflow: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """For a workflow that takes the option `sandbox`."""

    @wraps(workflow)
    def scoped(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        with applications(str(options.get("sandbox"))):
            return workflow(*arguments, **options)

    return scoped


def wants_docker() -> bool:
    """If so, even the trials that prove and audit a suite must keep the application in a container."""
    return "docker" in _sandboxes


def shared(key: Hashable, make: Callable[[], Shared]) -> Shared:
    """Outside any workflow, each caller gets its own."""
    with _lock:
        found: Shared = _shared.get(key) or make()
        if _sandboxes:
            _shared[key] = found
        return found
