"""Staying within a model's `requests_per_minute`."""

import threading
import time
from weakref import WeakValueDictionary


class RateLimiter:
    """Spaces requests evenly, since providers also enforce a per-minute limit over shorter periods."""

    def __init__(self, per_minute: float) -> None:
        self._gap = 60 / per_minute
        self._next = 0.0
        self._lock = threading.Lock()

    def wait(self) -> float:
        """Sleep until the next request may be sent. Returns the seconds slept."""
        with self._lock:
            now = time.monotonic()
            start = max(now, self._next)
            self._next = start + self._gap
        time.sleep(start - now)
        return start - now


_IN_USE: WeakValueDictionary[tuple[str, str, float], RateLimiter] = WeakValueDictionary()


def shared_limiter(address: str, model: str, per_minute: float) -> RateLimiter:
    """All roles that use a model share one limiter, because the server counts their requests together."""
    return _IN_USE.setdefault((address, model, per_minute), RateLimiter(per_minute))


def has_rate_limits() -> bool:
    return bool(_IN_USE)
