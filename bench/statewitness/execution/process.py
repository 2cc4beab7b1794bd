"""A worker process on this machine, and the pipes to it.

A pool from `concurrent.futures` or loky plays one trial a process. This plays many, which matters for an
agent that both waits and computes: such a run takes 40% less time on two cores.
"""

import logging
import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from queue import SimpleQueue
from typing import IO, Any
from weakref import WeakValueDictionary

from statewitness.core.masking import masked_stream
from statewitness.core.options import Options
from statewitness.execution.reply_stores import RemoteStore, answer_call
from statewitness.execution.work_items import WorkItem
from statewitness.execution.worker import Worker
from statewitness.models.reply_store import ReplyStore
from statewitness_sandbox import BadInput

log = logging.getLogger(__name__)


def start_module(name: str) -> "subprocess.Popen[bytes]":
    """Run one of our modules, with pipes to its stdin and from its stdout."""
    return subprocess.Popen(
        # -P and this process's own path, so that both import the same code.
        [sys.executable, "-P", "-m", name],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        start_new_session=True,  # Ctrl-C is for the run to handle
    )


def take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Such a process's ends of the pipes. What the user's code reads or prints no longer touches them."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout, sys.stderr = masked_stream(sys.stdout), masked_stream(sys.stderr)
    return pipes


class WorkerProcess:
    """Plays each item in a thread of its own. It exits when its stdin closes, as when the run is killed."""

    def __init__(self, options: Options) -> None:
        self._process = start_module(__name__)
        assert self._process.stdin
        self._requests = _Sender(self._process.stdin)
        self._pending: dict[int, SimpleQueue[str | bytes | None]] = {}
        """What the worker sends for each trial: calls of its store, as text, and then its record."""
        self._ids = count()
        self._exited = self._closed = False
        self._requests.send(options.portable())
        threading.Thread(target=self._read_results, daemon=True).start()

    def play(self, item: WorkItem, store: ReplyStore) -> bytes | None:
        """The trial's record. None if the process has died, or a file has changed since the run read it."""
        request_id = next(self._ids)
        messages = self._pending[request_id] = SimpleQueue()
        self._requests.send((request_id, item))
        message = None if self._exited else messages.get()
        while isinstance(message, str):
            self._requests.send((request_id, answer_call(store, message)))
            message = messages.get()
        del self._pending[request_id]
        return message

    def close(self) -> None:
        self._closed = True
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            assert self._process.stdin
            self._process.stdin.close()

    def _read_results(self) -> None:
        assert self._process.stdout
        with self._process.stdout as results:
            for request_id, message in _receive(results):
                if messages := self._pending.get(request_id):
                    messages.put(message)
        self._exited = True
        if self._pending and not self._closed:
            log.warning("A worker died. Its trials are played again, from the replies that they paid for.")
        for messages in list(self._pending.values()):
            messages.put(None)


class _Sender:
    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe = pipe
        self._lock = threading.Lock()

    def send(self, message: object) -> None:
        """A broken pipe is ignored here, because `_receive` ends when the other process does."""
        with self._lock, suppress(OSError, ValueError):
            pickle.dump(message, self._pipe)
            self._pipe.flush()


def _receive(pipe: IO[bytes]) -> Iterator[Any]:
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)


def _serve() -> None:
    incoming, outgoing = take_pipes()
    requests, results = _receive(incoming), _Sender(outgoing)
    with suppress(BadInput, StopIteration):
        worker = Worker(next(requests))
        answers: WeakValueDictionary[int, SimpleQueue[str]] = WeakValueDictionary()
        for request_id, message in requests:
            if isinstance(message, str):
                answers.get(request_id, SimpleQueue()).put(message)
                continue
            own = answers[request_id] = SimpleQueue()
            threading.Thread(
                target=_play, args=(worker, request_id, message, results, own), daemon=True
            ).start()
    os._exit(0)  # without waiting for threads that an agent started


def _play(
    worker: Worker, request_id: int, item: WorkItem, results: _Sender, answers: SimpleQueue[str]
) -> None:
    def send(call: str) -> str:
        results.send((request_id, call))
        return answers.get()

    try:
        results.send((request_id, worker.play(item, RemoteStore(send))))
    except BadInput:
        results.send((request_id, None))
    except BaseException:
        traceback.print_exc()
        os._exit(1)  # the run plays this worker's trials itself


if __name__ == "__main__":
    _serve()
