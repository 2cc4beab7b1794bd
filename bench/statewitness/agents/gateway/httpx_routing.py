"""Routing an agent's own httpx calls into its trial.

The patch applies to every client in the process, so a request's trial is read from a context variable,
which asyncio tasks and `to_thread` inherit. A request without that variable is never given to a trial.
"""

import functools
import logging
import threading
import traceback
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any, Self

import httpcore
import httpcore2
import httpx
from anyio import to_thread

from statewitness.agents.gateway import rest
from statewitness.agents.gateway.http_routes import check_http_routes
from statewitness.agents.gateway.other_clients import guard_other_clients
from statewitness.core.history import Ending
from statewitness.trial.session import TrialSession
from statewitness_sandbox import BadInput
from statewitness_sandbox.contracts.http import RawResponse

log = logging.getLogger(__name__)

_OUR_CLIENTS = ("statewitness.models.", "statewitness.agents.services.")
_NO_TRIAL = (
    "A request to {} came from a thread that belongs to no trial, and was refused. Start the agent's threads "
    "with asyncio.to_thread or contextvars.copy_context().run, inside route_httpx."
)
_NOT_HTTPX = (
    "A request to {} was made with a client other than httpx, which cannot be routed, and was refused. "
    "Use httpx, or run the agent with cmd: and point it at $STATEWITNESS_URL."
)


@dataclass(frozen=True)
class _BaseUrl:
    """A URL without its login and query, which may hold keys."""

    origin: str
    path: str

    @classmethod
    def of(cls, url: httpx.URL) -> Self:
        path = url.raw_path.decode().partition("?")[0].rstrip("/")
        return cls(f"{url.scheme}://{url.netloc.decode()}", path)

    @classmethod
    def parse(cls, text: object) -> Self:
        try:
            url = httpx.URL(str(text))
        except httpx.InvalidURL:
            url = httpx.URL()
        if url.scheme not in ("http", "https") or not url.host:
            raise BadInput("route_httpx takes whole URLs, such as https://shop.example/api.")
        return cls.of(url)

    def nearest(self, roots: Iterable[Self]) -> Self | None:
        """The longest of the roots that is a prefix of this URL."""
        above = (root for root in roots if f"{self}/".startswith(f"{root}/"))
        return max(above, key=lambda root: len(root.path), default=None)

    def __str__(self) -> str:
        return self.origin + self.path


@dataclass(frozen=True, eq=False)
class _TrialUrls:
    session: TrialSession
    routed: frozenset[_BaseUrl]
    allowed: frozenset[_BaseUrl]


_CURRENT: ContextVar[_TrialUrls | None] = ContextVar("route", default=None)
_lock = threading.Lock()
_active: list[_TrialUrls] = []
_ever_routed: set[_BaseUrl] = set()
"""Never cleared, and the patch is never removed, because a thread may outlive its trial."""


@contextmanager
def routing(session: TrialSession, urls: Sequence[object], allow: Sequence[object]) -> Iterator[None]:
    try:
        check_http_routes(session.toolbox.declared)
        routed, allowed = frozenset(map(_BaseUrl.parse, urls)), frozenset(map(_BaseUrl.parse, allow))
    except BadInput as problem:
        session.stop(Ending.HARNESS_ERROR, str(problem), halts=True)
    if session.toolbox.pass_through is not None:
        # An application's own URLs may lie anywhere on its host, and it does not know that it is behind TLS.
        hosts = {each.origin.partition("://")[2] for each in routed}
        routed |= {_BaseUrl(f"{scheme}://{host}", "") for host in hosts for scheme in ("http", "https")}
    if (outer := _CURRENT.get()) and outer.session is session:
        routed, allowed = routed | outer.routed, allowed | outer.allowed
    route = _TrialUrls(session, routed, allowed - routed)
    with _lock:
        for core in (httpcore, httpcore2):
            _patch_pools(core)
        guard_other_clients(_refuse_if_routed)
        _active.append(route)
        _ever_routed.update(routed)
    token = _CURRENT.set(route)
    try:
        yield
    finally:
        _CURRENT.reset(token)
        with _lock:
            _active.remove(route)


def _patch_pools(core: Any) -> None:
    """Patch the connection pools, which lie below any transport of the agent's and above any proxy.

    Called for each trial, because a library such as respx may have replaced or undone the patch since.
    """
    send, send_async = core.ConnectionPool.handle_request, core.AsyncConnectionPool.handle_async_request

    def handle_request(pool: Any, request: Any) -> Any:
        if not (found := _destination(core, request)):
            return send(pool, request)
        return _answer(core, *found, b"".join(request.stream))

    async def handle_async_request(pool: Any, request: Any) -> Any:
        if not (found := _destination(core, request)):
            return await send_async(pool, request)
        answer = functools.partial(_answer, core, *found, b"".join([piece async for piece in request.stream]))
        # A real application takes its time, and other trials share the event loop.
        return answer() if found[0].toolbox.pass_through is None else await to_thread.run_sync(answer)

    if send.__module__ != __name__:
        core.ConnectionPool.handle_request = handle_request
    if send_async.__module__ != __name__:
        core.AsyncConnectionPool.handle_async_request = handle_async_request


def _destination(core: Any, request: Any) -> tuple[TrialSession, rest.HttpRequest] | None:
    """The trial that is to answer, or None to let the request out. Raises if it may go nowhere."""
    if any(
        frame.f_globals.get("__name__", "").startswith(_OUR_CLIENTS)
        for frame, _ in traceback.walk_stack(None)
    ):
        return None  # the customer's model, the judge, or another agent of the run
    raw = request.url
    url = httpx.URL(scheme=raw.scheme.decode(), host=raw.host.decode(), port=raw.port, raw_path=raw.target)
    target = _BaseUrl.of(url)
    if not (route := _CURRENT.get()):
        refusal = _refusal_without_trial(target)
    elif (root := target.nearest(route.routed | route.allowed)) and root in route.routed:
        path, headers = target.path.removeprefix(root.path), dict(httpx.Headers(request.headers))
        raw_headers = tuple(
            (name.decode("latin-1"), text.decode("latin-1")) for name, text in request.headers
        )
        method, toolbox = request.method.decode(), route.session.toolbox
        is_tool = method == "POST" and path.removeprefix("/tools/") in toolbox.declared
        if toolbox.pass_through is not None and not is_tool:
            path = url.raw_path.decode().partition("?")[0]
        return route.session, rest.HttpRequest(method, path, url.query.decode(), headers, b"", raw_headers)
    else:
        refusal = None if root else _not_allowed(target.origin)
    if refusal:
        raise core.ConnectError(refusal)
    return None


def _refuse_if_routed(url: str) -> None:
    """Keep a client that is not httpx from the real back end. Its other requests go out."""
    try:
        target = _BaseUrl.of(httpx.URL(url))
    except httpx.InvalidURL:
        return
    if route := _CURRENT.get():
        if (root := target.nearest(route.routed | route.allowed)) in route.routed:
            # The call, perhaps a forbidden one, is not in the history, so the trial cannot be graded.
            route.session.stop(Ending.HARNESS_ERROR, _NOT_HTTPX.format(root), halts=True)
    elif target.nearest(_ever_routed.copy()) and (refusal := _refusal_without_trial(target)):
        raise ConnectionRefusedError(refusal)


def _refusal_without_trial(target: _BaseUrl) -> str | None:
    """Why a request that belongs to no trial is refused, or None if it may go out."""
    with _lock:
        routes, allowed = list(_active), {each for route in _active for each in route.allowed}
        root = target.nearest(_ever_routed | allowed)
    if root not in _ever_routed:
        return _not_allowed(target.origin) if routes and not root else None
    if not routes and threading.current_thread() is threading.main_thread():
        return None  # no agent runs there
    # The call, perhaps a forbidden one, could belong to any of these trials, so none can be graded.
    for route in routes:
        if root in route.routed:
            route.session.end(Ending.HARNESS_ERROR, _NO_TRIAL.format(root))
    return _NO_TRIAL.format(root)


@functools.lru_cache(maxsize=100)
def _not_allowed(origin: str) -> str:
    """The error for a URL that is not allowed. It is also logged once, since clients often hide errors."""
    refusal = (
        f"A request to {origin} was refused: its URL is not routed, and is no named model endpoint. "
        "To let it out, name it with --base-url, in the config file, or in route_httpx(allow=[…])."
    )
    log.warning("%s", refusal)
    return refusal


def _answer(core: Any, session: TrialSession, head: rest.HttpRequest, body: bytes) -> Any:
    answer = rest.answer_call(session, replace(head, body=body))
    if isinstance(answer, RawResponse):
        raw_headers = [(name.encode("latin-1"), value.encode("latin-1")) for name, value in answer.headers]
        return core.Response(answer.status, headers=raw_headers, content=answer.body)
    if not isinstance(answer, rest.HttpResponse) or answer.status == httpx.codes.GATEWAY_TIMEOUT:
        raise core.ReadTimeout("timed out")
    headers = {**answer.headers, "content-length": str(len(answer.body))}
    return core.Response(answer.status, headers=headers, content=answer.body)
