"""A container's attached streams, which one thread reads while others write."""

import selectors
import socket
import ssl
import struct
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

# The engine joins stdout and stderr into one stream, with this header before each chunk.
CHUNK_HEADER = struct.Struct(">BxxxI")
STDOUT = 1

Result = TypeVar("Result")


def socket_of(attached: Any) -> socket.socket:
    """The library gives the socket itself for TLS and SSH, and else a wrapper that cannot be written to."""
    found: socket.socket = getattr(attached, "_sock", attached)
    return found


class Streams:
    """The library's own reader polls before each read, and so misses what TLS has already decrypted."""

    def __init__(self, attached: Any) -> None:
        self._socket = socket_of(attached)
        self._is_tls = isinstance(self._socket, ssl.SSLSocket)
        self._socket.settimeout(0 if self._is_tls else None)
        self._lock = threading.Lock()

    def send(self, data: bytes) -> None:
        while data:
            data = data[self._when_ready(partial(self._socket.send, data)) :]

    def chunks(self) -> Iterator[tuple[int, bytes]]:
        """Each piece of output with the number of its stream, until the container closes them."""
        with suppress(EOFError):
            while True:
                stream, size = CHUNK_HEADER.unpack(self._receive(CHUNK_HEADER.size))
                if size:
                    yield stream, self._receive(size)

    def _receive(self, length: int) -> bytes:
        data = b""
        while len(data) < length:
            if not (more := self._when_ready(partial(self._socket.recv, length - len(data)))):
                raise EOFError
            data += more
        return data

    def _when_ready(self, operation: Callable[[], Result]) -> Result:
        """A TLS connection is for one thread at a time, so each waits for it without holding it."""
        if not self._is_tls:
            return operation()
        while True:
            try:
                with self._lock:
                    return operation()
            except (ssl.SSLWantReadError, BlockingIOError):
                event = selectors.EVENT_READ
            except ssl.SSLWantWriteError:
                event = selectors.EVENT_WRITE
            # Not for ever, since another thread may close the socket. The next try then says so.
            with selectors.DefaultSelector() as selector, suppress(ValueError):
                selector.register(self._socket, event)
                selector.select(1)
