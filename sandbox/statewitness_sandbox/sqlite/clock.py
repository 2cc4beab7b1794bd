"""The scenario's clock in place of the host's: in SQL, and in defaults that Python works out."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, date, datetime, timedelta
from functools import partial
from typing import Any

EPOCH = datetime(1970, 1, 1)
"""SQLAlchemy stores an interval as the time that long after this."""
INTERVAL_PARTS = ("epoch", "day", "hour", "minute", "second")
_MINUTE, _DAY = timedelta(minutes=1), timedelta(days=1)
# Where each of SQLite's own functions takes its time, which is "now" if it is left out.
_TIME_ARGUMENT = {"date": 0, "time": 0, "datetime": 0, "julianday": 0, "unixepoch": 0, "strftime": 1}


class Clock:
    def __init__(self, now: datetime) -> None:
        self.now = now

    def install(self, connection: sqlite3.Connection) -> None:
        for name in ("current_timestamp", "now"):
            connection.create_function(name, 0, self._timestamp)
        connection.create_function("current_date", 0, lambda: self._timestamp()[:10])
        connection.create_function("current_time", 0, lambda: self._timestamp()[11:])
        connection.create_function("add_time", 3, _add_time, deterministic=True)
        connection.create_function("interval_part", 2, _interval_part, deterministic=True)
        for name in _TIME_ARGUMENT:
            # Only a deterministic function may be used in an index or a generated column.
            connection.create_function(name, -1, partial(self._built_in, name), deterministic=True)

    def in_place_of_real(self, value: object, again: Callable[[], object]) -> object:
        """What a default such as now + 30 days gives on this clock. `again` calls the default once more."""
        if not isinstance(value, datetime):
            return self.now.date() if isinstance(value, date) and value == date.today() else value
        # A naive value may have come from the host's local time or from UTC.
        real = [datetime.now(value.tzinfo), datetime.now(UTC).replace(tzinfo=UTC if value.tzinfo else None)]
        offsets = [round((value - now) / _MINUTE) * _MINUTE for now in real]
        offset = min(offsets, key=lambda each: (bool(each % _DAY), abs(each)))
        if value == again():  # a constant, or the time with its last digits cut off
            if abs(offset) >= _DAY:
                return value
            offset = timedelta()
        moved = self.now + offset
        if value.tzinfo is None:
            return moved.replace(tzinfo=None)
        return moved if moved.tzinfo else moved.replace(tzinfo=UTC)

    def _timestamp(self) -> str:
        return _stored(self.now)

    def _built_in(self, name: str, *arguments: Any) -> Any:
        values, at = list(arguments), _TIME_ARGUMENT[name]
        if len(values) <= at or str(values[at]).lower() == "now":
            # The clock is local time already, whatever the host's zone is.
            values[at:] = [self._timestamp(), *(each for each in values[at + 1 :] if each != "localtime")]
        with closing(sqlite3.connect(":memory:")) as plain:
            return plain.execute(f"SELECT {name}({', '.join('?' * len(values))})", values).fetchone()[0]


def _add_time(time: str | None, sign: int, other: str | int | None) -> str | None:
    """A stored time plus or minus an interval or some days; or the interval between two times."""
    if time is None or other is None:
        return None
    length = other * _DAY if isinstance(other, int) else datetime.fromisoformat(other) - EPOCH
    result = _stored(datetime.fromisoformat(time) + sign * length)
    return result[:10] if len(time) == 10 and not length % _DAY else result


def _interval_part(field: str, stored: str | None) -> float | None:
    """As PostgreSQL gives it: each part of a negative interval is negative."""
    if stored is None:
        return None
    length = datetime.fromisoformat(stored) - EPOCH
    size = abs(length)
    seconds = size % _MINUTE / timedelta(seconds=1)
    parts = size.total_seconds(), size.days, size.seconds // 3600, size.seconds // 60 % 60, seconds
    return parts[INTERVAL_PARTS.index(field)] * (1 if length == size else -1)


def _stored(time: datetime) -> str:
    """As SQLAlchemy writes it, since SQLite compares times as text."""
    return time.replace(tzinfo=None).isoformat(" ", "microseconds")
