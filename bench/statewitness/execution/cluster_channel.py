"""Calls from a trial on a Dask worker to the process that started the run, and their answers."""

import asyncio
import queue
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from distributed import Scheduler, SchedulerPlugin
from distributed import Worker as DaskWorker

# One topic for all runs, since the scheduler keeps each topic's last events for as long as it lives.
_TOPIC = "statewitness"
_ANSWER_SECONDS = 120


class WorkerChannel:
    def __init__(self, worker: DaskWorker) -> None:
        self._worker = worker
        self._waiting: dict[str, queue.SimpleQueue[str | None]] = {}
        self._closed = False

    def send(self, trial_id: str, call: str) -> str | None:
        """The answer. None if the run has ended, or does not answer."""
        call_id = uuid.uuid4().hex
        answers = self._waiting[call_id] = queue.SimpleQueue()
        try:
            if self._closed:
                return None
            self._worker.log_event(_TOPIC, [trial_id, self._worker.address, call_id, call])
            return answers.get(timeout=_ANSWER_SECONDS)
        except queue.Empty:
            return None
        finally:
            del self._waiting[call_id]

    def receive(self, call_id: str, answer: str | None) -> None:
        if answers := self._waiting.get(call_id):
            answers.put(answer)

    def close(self) -> None:
        self._closed = True
        for call_id in list(self._waiting):
            self.receive(call_id, None)


class ClientChannel:
    def __init__(self, client: Any, plugin_name: str) -> None:
        """The worker plugin of that name has the `WorkerChannel`, as `channel`."""
        self._client = client
        self._plugin_name = plugin_name
        self._answerers: dict[str, Callable[[str], str]] = {}
        client.subscribe_topic(_TOPIC, self._on_event)
        client.register_plugin(_EndWithClient(client.id, plugin_name))

    @contextmanager
    def answering(self, answer: Callable[[str], str]) -> Iterator[str]:
        """Yields the id under which a trial's calls reach `answer`."""
        trial_id = uuid.uuid4().hex
        self._answerers[trial_id] = answer
        try:
            yield trial_id
        finally:
            del self._answerers[trial_id]

    def _on_event(self, event: tuple[float, list[str]]) -> None:
        trial_id, *rest = event[1]
        if answer := self._answerers.get(trial_id):  # or else it is another run's
            # Not on the client's loop, which must wait neither for the disk nor for a dead worker.
            threading.Thread(target=self._answer, args=(answer, *rest), daemon=True).start()

    def _answer(self, answer: Callable[[str], str], address: str, call_id: str, call: str) -> None:
        text = answer(call)
        with suppress(Exception):  # the worker has died, or the client has closed
            self._client.run(_deliver, self._plugin_name, call_id, text, workers=[address])


def _deliver(plugin_name: str, call_id: str, answer: str, dask_worker: Any) -> None:
    if plugin := dask_worker.plugins.get(plugin_name):
        plugin.channel.receive(call_id, answer)


class _EndWithClient(SchedulerPlugin):
    """Takes the run's plugin off the workers when its client goes, which a killed client cannot do."""

    def __init__(self, client_id: str, plugin_name: str) -> None:
        self.name = plugin_name
        self._client_id = client_id

    def remove_client(self, scheduler: Scheduler, client: str) -> None:
        if client != self._client_id:
            return
        scheduler.remove_plugin(self.name)
        if self.name in scheduler.worker_plugins:
            self._removal = asyncio.ensure_future(scheduler.unregister_worker_plugin(None, self.name))
