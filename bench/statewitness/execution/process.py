"""A worker on another of this machine's cores: both ends of the pipe to it."""

import logging
import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import count
from typing import IO, Any

from statewitness.core.options import Options
from statewitness.execution.crowding import crowded
from statewitness.execution.work_items import Order
from statewitness.execution.worker import Worker
from statewitness_sandbox import BadInput

log = logging.getLogger(__name__)


class LocalWorker:
    """Plays up to `lanes` trials at once. It ends when its stdin closes, as when the run is killed."""

    def __init__(self, options: Options, lanes: int) -> None:
        self._process = subprocess.Popen(
            # -P, with this process's own path instead, so that both import the same code.
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            start_new_session=True,
        )
        assert self._process.stdin
        self._orders = _Outbox(self._process.stdin)
        self._awaited: dict[int, Future[Any]] = {}
        self._numbers = count()
        self._lost = self._closed = False
        self._orders.send((options.portable(), lanes))
        threading.Thread(target=self._collect, daemon=True).start()

    def play(self, order: Order) -> bytes | None:
        """None if the worker is lost, or refuses because a file has changed since the run read it."""
        line: bytes | None = self._ask(Worker.play, order).result()
        return line

    def check(self, order: Order) -> Future[None]:
        """Done once it is ready for such orders, or never will be."""
        return self._ask(Worker.check, order)

    def _ask(self, act: Callable[[Worker, Order], object], order: Order) -> Future[Any]:
        number, answer = next(self._numbers), Future[Any]()
        self._awaited[number] = answer
        self._orders.send((number, act, order))
        if self._lost:
            self._answer(number, None)
        return answer

    def _answer(self, number: int, answer: object) -> None:
        if awaited := self._awaited.pop(number, None):
            awaited.set_result(answer)

    def close(self) -> None:
        self._closed = True
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            assert self._process.stdin
            self._process.stdin.close()

    def _collect(self) -> None:
        assert self._process.stdout
        with self._process.stdout as records:
            for number, answer in _inbox(records):
                self._answer(number, answer)
        self._lost = True
        if self._awaited and not self._closed:
            log.warning("A worker died. Its trials are played again; what they had spent is not counted.")
        for number in list(self._awaited):
            self._answer(number, None)


class _Outbox:
    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe = pipe
        self._lock = threading.Lock()

    def send(self, message: object) -> None:
        """If the other end has gone, the inbox shows it."""
        with self._lock, suppress(OSError, ValueError):
            pickle.dump(message, self._pipe)
            self._pipe.flush()


def _inbox(pipe: IO[bytes]) -> Iterator[Any]:
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)


def _serve() -> None:
    orders, records = _inbox(os.fdopen(os.dup(0), "rb")), _Outbox(os.fdopen(os.dup(1), "wb"))
    # What an agent reads or prints must not touch the pipes.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    with suppress(BadInput, StopIteration):
        options, lanes = next(orders)
        station, threads = Worker(options), ThreadPoolExecutor(lanes)
        with crowded(lanes):
            for number, act, order in orders:
                threads.submit(_obey, number, partial(act, station, order), records)
    os._exit(0)


def _obey(number: int, act: Callable[[], object], records: _Outbox) -> None:
    try:
        records.send((number, act()))
    except BadInput:
        records.send((number, None))
    except BaseException:
        traceback.print_exc()
        os._exit(1)  # the run plays this worker's trials itself


if __name__ == "__main__":
    _serve()
