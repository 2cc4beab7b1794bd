"""Frames over a container's attached streams, each exchange within a deadline."""

import socket
import time
from contextlib import suppress
from typing import Any

from statewitness_sandbox.docker.frames import Frame, read_frame
from statewitness_sandbox.docker.streams import CHUNK_HEADER, STDOUT, socket_of

_TAIL_BYTES = 4000


class Channel:
    """For one thread at a time, except `hang_up`. Raises `TimeoutError`, `EOFError` or another `OSError`."""

    def __init__(self, attached: Any) -> None:
        self._attached = attached
        self._socket = socket_of(attached)
        self._stdout = bytearray()
        self._stderr = b""
        self._deadline = 0.0

    @property
    def stderr_tail(self) -> str:
        return self._stderr.decode(errors="replace").strip()

    def exchange(self, frame: Frame | None, seconds: float) -> Frame:
        """Send the frame, if any, and wait for the next one back."""
        self._deadline = time.monotonic() + seconds
        if frame:
            self._socket.settimeout(seconds)
            self._socket.sendall(frame.pack())
        return read_frame(self._read_stdout)

    def hang_up(self) -> None:
        """Close the container's stdin, and wake a thread that waits for an answer."""
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self._attached._response.close()
        self._socket.close()

    def _read_stdout(self, length: int) -> bytes:
        while len(self._stdout) < length:
            stream, size = CHUNK_HEADER.unpack(self._receive(CHUNK_HEADER.size))
            if stream == STDOUT:
                self._stdout += self._receive(size)
            else:
                self._stderr = (self._stderr + self._receive(size))[-_TAIL_BYTES:]
        data = bytes(self._stdout[:length])
        del self._stdout[:length]
        return data

    def _receive(self, length: int) -> bytes:
        data = b""
        while len(data) < length:
            # One deadline for all reads, so that a tool that prints for ever times out too.
            if (left := self._deadline - time.monotonic()) <= 0:
                raise TimeoutError
            self._socket.settimeout(left)
            if not (chunk := self._socket.recv(length - len(data))):
                raise EOFError
            data += chunk
        return data
