"""The web server: one for all of an agent's trials, each under a URL that cannot be guessed."""

import asyncio
import ipaddress
import os
import secrets
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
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
from statewitness_sandbox.contracts.http import RawResponse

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
        self._name = name
        self._names = (name, "localhost", LOOPBACK, *(_FROM_CONTAINERS if address else ()))
        self._app_ports: dict[int, str] = {}
        """The token of the trial whose application is served on each."""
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
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._run, daemon=True)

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
        token, app_url, listener = secrets.token_hex(16), None, None
        with self._changed:
            if self._closed:
                session.stop(Ending.HARNESS_ERROR, "The run was stopped.")
            if session.toolbox.pass_through is not None:
                listener = asyncio.run_coroutine_threadsafe(self._open_port(token), self._loop).result()
                app_url = f"http://{self._name}:{listener.sockets[0].getsockname()[1]}"
            url = f"http://{self._name}:{self.port}/{token}"
            endpoint = TrialEndpoint(session, url, app_url, client_ends=client_ends)
            # One thread for each trial, so that one trial's many requests cannot delay the others.
            self._endpoints[token] = endpoint, CapacityLimiter(1)
        try:
            yield endpoint
        finally:
            endpoint.closed.set()
            if listener:
                with suppress(RuntimeError):  # the server has stopped
                    self._loop.call_soon_threadsafe(self._close_port, listener)
            with self._changed:
                del self._endpoints[token]
                self._changed.notify_all()

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._server.serve([self._socket]))

    async def _open_port(self, token: str) -> asyncio.Server:
        """Applications answer with absolute URLs, so a trial's own origin can have no prefix."""
        connect = partial(H11Protocol, self._server.config, self._server.server_state, {})
        listener = await self._loop.create_server(connect, sock=_listen(self._name)[1])
        self._app_ports[listener.sockets[0].getsockname()[1]] = token
        return listener

    def _close_port(self, listener: asyncio.Server) -> None:
        """With its connections, since a later trial may get the same port."""
        port = listener.sockets[0].getsockname()[1]
        del self._app_ports[port]
        listener.close()
        for connection in list(self._server.server_state.connections):
            if isinstance(connection, H11Protocol) and connection.server and connection.server[1] == port:
                connection.shutdown()

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        with suppress(requests.ClientDisconnect):
            answer = await self._answer(requests.Request(scope, receive))
            if isinstance(answer, HttpResponse):
                await responses.Response(answer.body, answer.status, answer.headers)(scope, receive, send)
                return
            if isinstance(answer, RawResponse):
                headers = [
                    (name.encode("latin-1"), value.encode("latin-1")) for name, value in answer.headers
                ]
                await send({"type": "http.response.start", "status": answer.status, "headers": headers})
                await send({"type": "http.response.body", "body": answer.body})
                return
            # ASGI has no way to drop a connection, so this uses uvicorn's own list of them.
            for connection in list(self._server.server_state.connections):
                if isinstance(connection, H11Protocol) and connection.client == scope["client"]:
                    connection.transport.abort()
            while (await receive())["type"] != "http.disconnect":
                pass

    async def _answer(self, incoming: requests.Request) -> ResponseOrDrop:
        headers = dict(incoming.headers)
        host, port = headers.get("host", "").lower(), incoming.scope["server"][1]
        token, slash, path = incoming.scope["raw_path"].decode("latin-1").removeprefix("/").partition("/")
        if at_app_url := port != self.port:
            token, path = self._app_ports.get(port, ""), token + slash + path
        found = self._endpoints.get(token)
        hosts = {f"{each}:{port}".removesuffix(":80") for each in self._names}
        if found and (application := found[0].session.toolbox.pass_through) is not None:
            hosts.add(application.host.lower())
        if host not in hosts:
            return HttpResponse.error("bad_host", "The Host header does not name this server.", 403)
        if headers.get("origin", f"http://{host}").lower() != f"http://{host}":
            return HttpResponse.error("bad_origin", "Requests from other origins are refused.", 403)
        if not found:
            return HttpResponse.error("no_such_trial", "There is no such trial, or it has ended.", 404)
        body = bytearray()
        async for piece in incoming.stream():
            body += piece
            if len(body) > MAX_BODY_BYTES:
                return HttpResponse.error("too_large", f"The body exceeds {MAX_BODY_BYTES:,} bytes.")
        query = incoming.scope["query_string"].decode("latin-1")
        path = f"/{path}" if slash or at_app_url else ""
        request = HttpRequest(
            incoming.method, path, query, headers, bytes(body), tuple(incoming.headers.items())
        )
        endpoint, limiter = found
        answer = partial(endpoint.answer, request, at_app_url=at_app_url)
        return await to_thread.run_sync(answer, limiter=limiter, abandon_on_cancel=True)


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
