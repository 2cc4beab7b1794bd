"""Routing an agent's own httpx calls into its trial.

respx patches every client in the process, so a request's trial is read from its context, which asyncio
and `to_thread` pass on. A request that has none is never given to a trial.
"""

import functools
import inspect
import logging
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any, ClassVar, Self

import httpx
from respx.mocks import HTTPCoreMocker, Mocker

from statewitness.agents.gateway import rest
from statewitness.agents.gateway.http_routes import check_endpoints
from statewitness.core.history import Ending
from statewitness.trial.session import TrialSession
from statewitness_sandbox import BadInput

log = logging.getLogger(__name__)

_OUR_CLIENTS = ("statewitness.models.", "statewitness.agents.gateway.service")
_STRAY = (
    "A request to {} came from a thread that belongs to no trial, and was refused. Start the agent's threads "
    "with asyncio.to_thread or contextvars.copy_context().run, inside route_httpx."
)


@dataclass(frozen=True)
class _Place:
    """A URL without its login and query, which may hold keys."""

    origin: str
    path: str

    @classmethod
    def of(cls, url: httpx.URL) -> Self:
        path = url.raw_path.decode().partition("?")[0].rstrip("/")
        return cls(f"{url.scheme}://{url.netloc.decode()}", path)

    @classmethod
    def given(cls, text: object) -> Self:
        try:
            url = httpx.URL(str(text))
        except httpx.InvalidURL:
            url = httpx.URL()
        if url.scheme not in ("http", "https") or not url.host:
            raise BadInput("route_httpx takes whole URLs, such as https://shop.example/api.")
        return cls.of(url)

    def nearest(self, roots: Iterable[Self]) -> Self | None:
        """The longest of the roots that it lies below."""
        above = (root for root in roots if f"{self}/".startswith(f"{root}/"))
        return max(above, key=lambda root: len(root.path), default=None)

    def __str__(self) -> str:
        return self.origin + self.path


@dataclass(frozen=True, eq=False)
class _Route:
    session: TrialSession
    bases: frozenset[_Place]
    passes: frozenset[_Place]


_CURRENT: ContextVar[_Route | None] = ContextVar("route", default=None)
_lock = threading.Lock()
_open: list[_Route] = []
_ever_routed: set[_Place] = set()
"""Kept, with the patches, for the life of the process: a thread may outlive its trial."""


@contextmanager
def routing(session: TrialSession, bases: Sequence[object], passes: Sequence[object]) -> Iterator[None]:
    try:
        check_endpoints(session.toolbox.declared)
        routed, passed = frozenset(map(_Place.given, bases)), frozenset(map(_Place.given, passes))
    except BadInput as problem:
        session.stop(Ending.HARNESS_ERROR, str(problem), halts=True)
    if (outer := _CURRENT.get()) and outer.session is session:
        routed, passed = routed | outer.bases, passed | outer.passes
    route = _Route(session, routed, passed - routed)
    with _lock:
        _Pools.ensure()
        _open.append(route)
        _ever_routed.update(routed)
    token = _CURRENT.set(route)
    try:
        yield
    finally:
        _CURRENT.reset(token)
        with _lock:
            _open.remove(route)


class _Pools(Mocker):
    """Patches the connection pools: below any transport that the agent has wrapped, and above any proxy."""

    name = "statewitness"
    targets: ClassVar[list[str]] = [
        f"{core}.{pool}"
        for core in ("httpcore", "httpcore2")
        for pool in ("ConnectionPool", "AsyncConnectionPool")
    ]
    target_methods: ClassVar[list[str]] = ["handle_request", "handle_async_request"]

    @classmethod
    def ensure(cls) -> None:
        """Another user of respx may have patched over us since, or put back what it found before us."""
        if not cls._patches or any(
            not hasattr(getattr(p.target, p.attribute), "routes") for p in cls._patches
        ):
            cls._patches.clear()
            cls.start()

    @classmethod
    def mock(cls, spec: Callable[..., Any]) -> Callable[..., Any]:
        if hasattr(spec, "routes"):
            return spec

        def send(pool: Any, request: Any) -> Any:
            if not (found := _destination(request)):
                return spec(pool, request)
            return _answer(*found, request, b"".join(request.stream))

        async def send_async(pool: Any, request: Any) -> Any:
            if not (found := _destination(request)):
                return await spec(pool, request)
            return _answer(*found, request, b"".join([piece async for piece in request.stream]))

        patched: Any = functools.wraps(spec)(send_async if inspect.iscoroutinefunction(spec) else send)
        patched.routes = True
        return patched  # type: ignore[no-any-return]


def _destination(request: Any) -> tuple[TrialSession, rest.Request] | None:
    """The trial that is to answer, or None to let the request out. Raises if it may go nowhere."""
    if any(
        frame.f_globals.get("__name__", "").startswith(_OUR_CLIENTS)
        for frame, _ in traceback.walk_stack(None)
    ):
        return None  # the customer's model, the judge, or another agent of the run
    sent: httpx.Request = HTTPCoreMocker.to_httpx_request(request=request)  # type: ignore[no-untyped-call]
    place = _Place.of(sent.url)
    if not (route := _CURRENT.get()):
        refusal = _stray(place)
    elif (root := place.nearest(route.bases | route.passes)) and root in route.bases:
        path, query = place.path.removeprefix(root.path), sent.url.query.decode()
        return route.session, rest.Request(sent.method, path, query, dict(sent.headers))
    else:
        refusal = None if root else _unnamed(place.origin)
    if refusal:
        raise _core(request).ConnectError(refusal)
    return None


def _stray(place: _Place) -> str | None:
    """Why a request of no trial is refused, if it is."""
    with _lock:
        routes, passes = list(_open), {each for route in _open for each in route.passes}
        root = place.nearest(_ever_routed | passes)
    if root not in _ever_routed:
        return _unnamed(place.origin) if routes and not root else None
    if not routes and threading.current_thread() is threading.main_thread():
        return None  # no agent runs there
    # Any of these may have lost a call, even a forbidden one, so none of them can be graded.
    for route in routes:
        if root in route.bases:
            route.session.end(Ending.HARNESS_ERROR, _STRAY.format(root))
    return _STRAY.format(root)


@functools.lru_cache(maxsize=100)
def _unnamed(origin: str) -> str:
    """Logged once, since clients often swallow the error or reword it."""
    refusal = (
        f"A request to {origin} was refused: its URL is not routed, and is no named model endpoint. "
        "To let it out, name it with --base-url, in the config file, or in route_httpx(allow=[…])."
    )
    log.warning("%s", refusal)
    return refusal


def _answer(session: TrialSession, head: rest.Request, request: Any, body: bytes) -> Any:
    answer = rest.answer_call(session, replace(head, body=body))
    if not isinstance(answer, rest.Response) or answer.status == httpx.codes.GATEWAY_TIMEOUT:
        raise _core(request).ReadTimeout("timed out")
    headers = {**answer.headers, "content-length": str(len(answer.body))}
    return _core(request).Response(answer.status, headers=headers, content=answer.body)


def _core(request: Any) -> Any:
    """httpcore or httpcore2. Each httpx turns the errors of its own into its own."""
    return import_module(type(request).__module__.partition(".")[0])
