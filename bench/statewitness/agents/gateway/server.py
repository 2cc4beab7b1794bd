"""The web server: one for all of an agent's trials, each under a URL that cannot be guessed."""

import ipaddress
import os
import secrets
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Self
from urllib.parse import urlsplit

import uvicorn
from anyio import CapacityLimiter, to_thread
from starlette import requests, responses
from starlette.types import Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol

from statewitness.agents.gateway.rest import HttpRequest, HttpResponse, ResponseOrDrop
from statewitness.agents.gateway.trial_endpoint import MAX_BODY_BYTES, TrialEndpoint
from statewitness.core.history import Ending
from statewitness.trial.session import TrialSession
from statewitness_sandbox import BadInput

LISTEN = "STATEWITNESS_LISTEN"
LOOPBACK = "127.0.0.1"
_FROM_CONTAINERS = ("host.docker.internal", "host.containers.internal")
_CLOSING_SECONDS = 60


class Gateway:
    """It listens from its creation to the end of its `with` block."""

    def __init__(self, address: str | None = None) -> None:
        address = address or os.environ.get(LISTEN)
        self.host, self._socket = _listen(address or LOOPBACK)
        self.port: int = self._socket.getsockname()[1]
        name = f"[{self.host}]" if ":" in self.host else self.host
        self._origin = f"http://{name}:{self.port}"
        names = (name, "localhost", LOOPBACK, *(_FROM_CONTAINERS if address else ()))
        self._hosts = {f"{each}:{self.port}".removesuffix(":80") for each in names}
        self._endpoints: dict[str, tuple[TrialEndpoint, CapacityLimiter]] = {}
        self._changed = threading.Condition()
        self._closed = False
        config = uvicorn.Config(
            self._serve,
            interface="asgi3",
            loop="asyncio",
            http=H11Protocol,
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            date_header=False,  # the trial's time is not the host's
            # Closing an idle connection just as it is reused would be a fault that nobody planned.
            timeout_keep_alive=1_000_000,
            timeout_graceful_shutdown=1,
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([self._socket],), daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._closed = True
            for endpoint, _limiter in self._endpoints.values():
                endpoint.closed.set()
            # An interrupted run leaves trials under way, and each has processes to remove.
            self._changed.wait_for(lambda: not self._endpoints, _CLOSING_SECONDS)
        self._server.should_exit = True
        self._thread.join()
        self._socket.close()

    @contextmanager
    def endpoint(self, session: TrialSession, *, client_ends: bool = False) -> Iterator[TrialEndpoint]:
        token = secrets.token_hex(16)
        endpoint = TrialEndpoint(session, f"{self._origin}/{token}", client_ends=client_ends)
        with self._changed:
            if self._closed:
                session.stop(Ending.HARNESS_ERROR, "The run was stopped.")
            # One thread for each trial, so that one trial's many requests cannot delay the others.
            self._endpoints[token] = endpoint, CapacityLimiter(1)
        try:
            yield endpoint
        finally:
            endpoint.closed.set()
            with self._changed:
                del self._endpoints[token]
                self._changed.notify_all()

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        with suppress(requests.ClientDisconnect):
            answer = await self._answer(requests.Request(scope, receive))
            if isinstance(answer, HttpResponse):
                await responses.Response(answer.body, answer.status, answer.headers)(scope, receive, send)
                return
            # ASGI has no way to drop a connection, so this uses uvicorn's own list of them.
            for connection in list(self._server.server_state.connections):
                if isinstance(connection, H11Protocol) and connection.client == scope["client"]:
                    connection.transport.abort()
            while (await receive())["type"] != "http.disconnect":
                pass

    async def _answer(self, incoming: requests.Request) -> ResponseOrDrop:
        headers = dict(incoming.headers)
        host = headers.get("host", "").lower()
        if host not in self._hosts:
            return HttpResponse.error("bad_host", "The Host header does not name this server.", 403)
        if headers.get("origin", f"http://{host}").lower() != f"http://{host}":
            return HttpResponse.error("bad_origin", "Requests from other origins are refused.", 403)
        token, slash, path = incoming.scope["raw_path"].decode("latin-1").removeprefix("/").partition("/")
        if not (found := self._endpoints.get(token)):
            return HttpResponse.error("no_such_trial", "There is no such trial, or it has ended.", 404)
        body = bytearray()
        async for piece in incoming.stream():
            body += piece
            if len(body) > MAX_BODY_BYTES:
                return HttpResponse.error("too_large", f"The body exceeds {MAX_BODY_BYTES:,} bytes.")
        query = incoming.scope["query_string"].decode("latin-1")
        request = HttpRequest(incoming.method, slash + path, query, headers, bytes(body))
        endpoint, limiter = found
        return await to_thread.run_sync(endpoint.answer, request, limiter=limiter, abandon_on_cancel=True)


def _listen(address: str) -> tuple[str, socket.socket]:
    try:
        parts = urlsplit(f"//{address}")
        if not parts.hostname or parts.path:
            raise ValueError("write HOST or HOST:PORT")
        family, kind, protocol, _, where = socket.getaddrinfo(
            parts.hostname, parts.port or 0, type=socket.SOCK_STREAM, proto=socket.IPPROTO_TCP
        )[0]
        if ipaddress.ip_address(where[0]).is_unspecified:
            raise ValueError("name the one address by which the agent reaches this machine")
        bound = socket.create_server(where[:2], family=family, backlog=1024)
    except (OSError, ValueError) as error:
        raise BadInput(f"The gateway cannot listen on {address}: {error}.") from None
    # asyncio turns off Nagle's delay, 40 ms a call, only on sockets whose protocol is given as TCP.
    return parts.hostname, socket.socket(family, kind, protocol, bound.detach())
