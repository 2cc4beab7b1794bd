"""Keeping to a rate limit."""

import threading
import time
from weakref import WeakValueDictionary

from statewitness.models.baton import BATON


class Pace:
    """Spaces requests evenly, since providers enforce a limit by the minute over shorter spans too."""

    def __init__(self, per_minute: float) -> None:
        self._gap = 60 / per_minute
        self._next = 0.0
        self._lock = threading.Lock()

    def wait(self) -> float:
        """Returns how long it waited."""
        with self._lock:
            now = time.monotonic()
            start = max(now, self._next)
            self._next = start + self._gap
        with BATON.passed_on():
            time.sleep(start - now)
        return start - now


_IN_USE: WeakValueDictionary[tuple[str, str, float], Pace] = WeakValueDictionary()


def pace_of(address: str, model: str, per_minute: float) -> Pace:
    """One for every role that uses the model, as the server counts them together."""
    return _IN_USE.setdefault((address, model, per_minute), Pace(per_minute))


def is_any_paced() -> bool:
    return bool(_IN_USE)
