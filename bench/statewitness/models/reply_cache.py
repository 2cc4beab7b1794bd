"""A model's replies, keyed by request, so that a sweep pays for each distinct request once."""

import threading
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any


class ReplyCache:
    """Shared by one clean trial and all the faulted trials that branch from it."""

    def __init__(self, replies: Mapping[str, Any] | None = None) -> None:
        self._replies = dict(replies or {})
        self._request_locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._lock = threading.Lock()

    def replies(self) -> dict[str, Any]:
        return self._replies.copy()

    def load(self, replies: Mapping[str, Any]) -> None:
        self._replies.update(replies)

    def discard(self, request: str) -> None:
        self._replies.pop(request, None)

    def get_or_ask(self, request: str, ask: Callable[[], Any]) -> tuple[Any, bool]:
        """The reply, and whether it had to be paid for."""
        with self._lock:
            request_lock = self._request_locks[request]
        with request_lock:
            if reply := self._replies.get(request):
                return reply, False
            return self._replies.setdefault(request, ask()), True
