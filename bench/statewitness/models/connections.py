"""Kept-alive connections to one server, as many as there are requests in flight."""

import time
from collections import deque
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx2

from statewitness.models.baton import BATON

MAX_REPLY_BYTES = 32 * 2**20


class Connections:
    """Each has a pool of its own, because a shared pool scans all its connections on every request.

    The read timeout bounds the whole reply: a busy server may send blank lines for half an hour.
    """

    def __init__(self, url: str) -> None:
        parts, proxies = urlsplit(url), getproxies()
        proxy = None if proxy_bypass(parts.netloc) else proxies.get(parts.scheme) or proxies.get("all")
        self._proxy = proxy if not proxy or "://" in proxy else f"http://{proxy}"
        self._tls = httpx2.create_ssl_context()
        self._idle: deque[httpx2.HTTPTransport] = deque()

    def send(self, request: httpx2.Request) -> httpx2.Response:
        deadline = time.monotonic() + request.extensions["timeout"]["read"]
        try:
            pool = self._idle.pop()
        except IndexError:
            pool = httpx2.HTTPTransport(verify=self._tls, proxy=self._proxy)
        try:
            with BATON.passed_on():
                response = pool.handle_request(request)
                body = _read(response, deadline)
        finally:
            self._idle.append(pool)
        return httpx2.Response(response.status_code, headers=response.headers, content=body)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()


def _read(response: httpx2.Response, deadline: float) -> bytes:
    body = bytearray()
    try:
        for chunk in response.iter_raw():
            body += chunk
            if time.monotonic() > deadline:
                raise httpx2.ReadTimeout("timed out")
            if len(body) > MAX_REPLY_BYTES:
                raise httpx2.ReadError(f"its reply is over {MAX_REPLY_BYTES // 2**20} MiB")
    finally:
        response.close()
    return bytes(body)
