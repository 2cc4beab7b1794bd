"""TCP connections carried over one byte stream, so that a container and the host need no network.

The host imports `Tunnel`. A relay container runs this file as its program, with the standard library alone.
TLS is not opened, so whatever answers at a forwarded host and port can be reached.
"""

import itertools
import json
import os
import socket
import struct
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

_HEADER = struct.Struct(">BII")
_READY, _OPEN, _DATA, _END = range(4)
_CONNECT_SECONDS = 10

Address = tuple[str, int]
Target = Address | str
"""Text is the path of a Unix socket."""


class Tunnel:
    """One end of the stream. The other end can connect only to the `targets`, which it names by number."""

    def __init__(
        self, write: Callable[[bytes], object], targets: Mapping[int, Target], first_number: int = 0
    ) -> None:
        """One end gives its connections even numbers, and the other odd ones."""
        self.ready = threading.Event()
        self._write = write
        self._targets = targets
        self._writing = threading.Lock()
        self._ending = threading.Lock()
        self._sockets: dict[int, socket.socket] = {}
        self._half_closed: set[int] = set()
        self._numbers = itertools.count(first_number, 2)
        self._listeners: list[socket.socket] = []
        self._pending = b""

    def send(self, kind: int, number: int = 0, body: bytes = b"") -> None:
        with self._writing, suppress(OSError):
            self._write(_HEADER.pack(kind, number, len(body)) + body)

    def feed(self, data: bytes) -> None:
        self._pending += data
        while len(self._pending) >= _HEADER.size:
            kind, number, length = _HEADER.unpack_from(self._pending)
            if len(self._pending) < (end := _HEADER.size + length):
                return
            body, self._pending = self._pending[_HEADER.size : end], self._pending[end:]
            self._receive(kind, number, body)

    def listen(self, listener: socket.socket, target: int) -> None:
        def accept() -> None:
            with suppress(OSError):  # it was closed
                while True:
                    connection, number = listener.accept()[0], next(self._numbers)
                    self._sockets[number] = connection
                    self.send(_OPEN, number, b"%d" % target)
                    self._forward(number, connection)

        self._listeners.append(listener)
        threading.Thread(target=accept, daemon=True).start()

    def close(self) -> None:
        for connection in [*self._listeners, *self._sockets.values()]:
            with suppress(OSError), connection:
                connection.shutdown(socket.SHUT_RDWR)

    def _receive(self, kind: int, number: int, body: bytes) -> None:
        if kind == _READY:
            self.ready.set()
        elif kind == _OPEN:
            try:
                self._sockets[number] = _connect(self._targets[int(body)])
            except (OSError, KeyError):
                self.send(_END, number)
            else:
                self._forward(number, self._sockets[number])
        elif connection := self._sockets.get(number):
            with suppress(OSError):
                if kind == _DATA:
                    connection.sendall(body)
                else:
                    connection.shutdown(socket.SHUT_WR)
            if kind == _END:
                self._close_one_direction(number)

    def _forward(self, number: int, connection: socket.socket) -> None:
        def pump() -> None:
            with suppress(OSError):
                connection.settimeout(None)
                if connection.family in (socket.AF_INET, socket.AF_INET6):
                    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                while data := connection.recv(65536):
                    self.send(_DATA, number, data)
            finish()

        def finish() -> None:
            self.send(_END, number)
            self._close_one_direction(number)

        try:
            threading.Thread(target=pump, daemon=True).start()
        except RuntimeError:  # there are more connections than the relay may have threads
            finish()

    def _close_one_direction(self, number: int) -> None:
        with self._ending:
            self._half_closed ^= {number}
            if number not in self._half_closed:
                self._sockets.pop(number).close()


def _connect(target: Target) -> socket.socket:
    if not isinstance(target, str):
        return socket.create_connection(target, _CONNECT_SECONDS)
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(target)
        return connection.dup()


def main(outward: Sequence[Address], inward: Sequence[int]) -> None:
    def write(data: bytes) -> None:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()

    tunnel = Tunnel(write, {target: ("localhost", port) for target, port in enumerate(inward)})
    for target, (host, port) in enumerate(outward):
        tunnel.listen(socket.create_server((host, port)), target)
    tunnel.send(_READY)
    while data := os.read(0, 65536):
        tunnel.feed(data)
    os._exit(0)


if __name__ == "__main__":
    main(*json.loads(sys.argv[1]))
