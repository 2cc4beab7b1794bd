"""A worker on another of this machine's cores: both ends of the pipe to it."""

import os
import pickle
import queue
import subprocess
import sys
import threading
from contextlib import suppress
from typing import BinaryIO

from statewitness.options import Options
from statewitness.workers.orders import Order


class LocalWorker:
    """For one thread. It ends when its stdin closes, so it cannot outlive a run that is killed."""

    def __init__(self, options: Options) -> None:
        self._process = subprocess.Popen(
            # -P, with this process's own path instead, so that both import the same code.
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            start_new_session=True,
        )
        self._greeting: Options | None = options.portable()

    def play(self, order: Order) -> bytes | None:
        """None if the worker is lost or refuses, after which it is of no more use."""
        assert self._process.stdin and self._process.stdout
        try:
            for message in filter(None, (self._greeting, order)):
                pickle.dump(message, self._process.stdin)
            self._greeting = None
            self._process.stdin.flush()
            line: bytes | None = pickle.load(self._process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            return None
        return line

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            assert self._process.stdin
            self._process.stdin.close()


def _serve() -> None:
    orders, records = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What an agent reads or prints must not touch the pipes.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    waiting: queue.SimpleQueue[Order] = queue.SimpleQueue()
    options = pickle.load(orders)
    threading.Thread(target=_listen, args=(orders, waiting), daemon=True).start()

    from statewitness.workers.station import Station
    from statewitness_sandbox import BadInput

    with suppress(BadInput, BrokenPipeError):
        station = Station(options)
        while True:
            pickle.dump(station.play(waiting.get()), records)
            records.flush()
    os._exit(0)


def _listen(orders: BinaryIO, waiting: "queue.SimpleQueue[Order]") -> None:
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            waiting.put(pickle.load(orders))
    os._exit(0)


if __name__ == "__main__":
    _serve()
