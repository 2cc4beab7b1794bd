"""Virtual time: it moves with calls and conversation, never with the host's clock."""

from datetime import datetime, timedelta

CALL_SECONDS = 1.0


class Clock:
    def __init__(self, start: datetime) -> None:
        self.now = start

    def advance(self, seconds: float) -> None:
        self.now += timedelta(seconds=seconds)
