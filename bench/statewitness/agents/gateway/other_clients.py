"""Seeing each request of the HTTP clients that cannot be routed, before it connects."""

import http.client
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any


@cache
def guard_other_clients(guard: Callable[[str], None]) -> None:
    """From now on, call `guard`, which may raise, with the URL of each request.

    This covers urllib3 and so `requests`, `http.client` and so urllib, and aiohttp.
    """

    def url_of_connection(connection: Any, method: str, url: str, *_: Any, **__: Any) -> str:
        scheme = "https" if connection.default_port == http.client.HTTPS_PORT else "http"
        if connection._tunnel_host:  # through a proxy, the server has no public attribute
            return _absolute(scheme, connection._tunnel_host, connection._tunnel_port, url)
        return _absolute(scheme, connection.host, connection.port, url)

    def url_of_pool(pool: Any, method: str, url: str, *_: Any, **__: Any) -> str:
        return _absolute(pool.scheme, pool.host, pool.port, url)

    def url_of_connector(connector: Any, req: Any, *_: Any, **__: Any) -> str:
        return str(req.url)

    def patch(owner: Any, method: str, url_of: Callable[..., str]) -> None:
        original = getattr(owner, method)

        def guarded(*arguments: Any, **keywords: Any) -> Any:
            guard(url_of(*arguments, **keywords))
            return original(*arguments, **keywords)

        setattr(owner, method, guarded)

    patch(http.client.HTTPConnection, "putrequest", url_of_connection)
    patch(import_module("urllib3").HTTPConnectionPool, "urlopen", url_of_pool)
    if find_spec("aiohttp"):
        patch(import_module("aiohttp").BaseConnector, "connect", url_of_connector)


def _absolute(scheme: str, host: str, port: int | None, target: str) -> str:
    if target.startswith(("http://", "https://")):  # as it is sent to a proxy
        return target
    host = f"[{host}]" if ":" in host and not host.startswith("[") else host
    return f"{scheme}://{host}:{port}{target}" if port else f"{scheme}://{host}{target}"
