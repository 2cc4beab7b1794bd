"""Letting trials that mostly wait for a model use the processor one at a time.

Python runs one thread at a time anyway, but changes thread at every query and system call. With hundreds
ready to run, that costs as much as their work. The baton guards no data: it only sets the order.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_GLANCE_SECONDS = 0.004
_MOST_GLANCES = 25


class _Own(threading.local):
    hold: "threading.Lock | None" = None


class Baton:
    def __init__(self) -> None:
        self._queue = threading.Lock()
        self._latest = threading.Lock()
        self._own = _Own()

    @contextmanager
    def held(self) -> Iterator[None]:
        self._take()
        try:
            yield
        finally:
            self._put_down()

    def _put_down(self) -> bool:
        """Whether this thread had it."""
        hold, self._own.hold = self._own.hold, None
        if hold:
            hold.release()
        return bool(hold)

    @contextmanager
    def passed_on(self) -> Iterator[None]:
        """For a wait. It does nothing in a thread that does not have the baton."""
        had_it = self._put_down()
        try:
            yield
        finally:
            if had_it:
                self._take()

    def _take(self) -> None:
        with self._queue:
            # A holder that has stopped working, as in a tool that sleeps or hangs, is not waited for.
            for _ in range(_MOST_GLANCES):
                used = time.process_time()
                if self._latest.acquire(timeout=_GLANCE_SECONDS):
                    break
                if time.process_time() - used < _GLANCE_SECONDS / 4:
                    break
            self._latest = self._own.hold = threading.Lock()
            self._latest.acquire()


BATON = Baton()
"""One for the process, as the interpreter's lock is."""
