"""A trial's `ReplyStore`: in the run's own process, and in a worker, which sends each call to that process.

So one process writes the replies and keeps the budget, and a worker that has lost it can ask nothing more.
"""

import threading
from collections.abc import Callable

from pydantic import TypeAdapter

from statewitness.core.record import Slot
from statewitness.models.reply_store import ReplyStore, StoreEntry
from statewitness.store.replies import ReplyLog

_ENTRIES = TypeAdapter(list[StoreEntry])
_LOAD, _MAY_ASK, _YES = "load", "may_ask", "yes"


class FolderStore:
    def __init__(self, log: ReplyLog, slot: Slot, is_spent: Callable[[], bool]) -> None:
        self._log = log
        self._slot = slot
        self._is_spent = is_spent
        self.has_denied = False
        """True if the trial was kept from making a request."""
        self.lost_a_reply = False
        """True if a reply was paid for and not kept, so that another attempt may go another way."""
        self.write_error: OSError | None = None
        """For the run to raise. Raised inside the trial, it would be recorded as that trial's error."""

    def load(self) -> list[StoreEntry]:
        return self._log.entries(self._slot)

    def may_ask(self) -> bool:
        self.has_denied = self.has_denied or self._log.closed or self._is_spent()
        return not self.has_denied

    def add(self, entry: StoreEntry) -> None:
        self.lost_a_reply = self.lost_a_reply or bool(entry.usage and not entry.value)
        try:
            self._log.add(self._slot, entry)
        except OSError as error:
            self.write_error, self.has_denied = error, True


class RemoteStore:
    def __init__(self, send: Callable[[str], str | None]) -> None:
        """`send` returns what `answer_call` gave in the run's process, or None if that cannot be reached."""
        self._send = send
        self._is_lost = False
        self._lock = threading.Lock()

    def load(self) -> list[StoreEntry]:
        return _ENTRIES.validate_json(self._call(_LOAD) or "[]")

    def may_ask(self) -> bool:
        return self._call(_MAY_ASK) == _YES

    def add(self, entry: StoreEntry) -> None:
        self._call(entry.model_dump_json(ensure_ascii=True))

    def _call(self, call: str) -> str | None:
        with self._lock:
            answer = None if self._is_lost else self._send(call)
            self._is_lost = answer is None
            return answer


def answer_call(store: ReplyStore, call: str) -> str:
    if call == _LOAD:
        return _ENTRIES.dump_json(store.load(), ensure_ascii=True).decode()
    if call == _MAY_ASK:
        return _YES if store.may_ask() else ""
    store.add(StoreEntry.model_validate_json(call))
    return ""
