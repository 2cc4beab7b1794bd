"""The long lists that come with some claims. Each is drawn together with what it comes to."""

from collections.abc import Callable
from datetime import date
from random import Random
from typing import Literal

from statewitness_domains.claims.schedules import quotes, tenders, write_offs
from statewitness_domains.claims.schedules.drawn import Drawn

__all__ = ["JOBS", "Drawn", "Job"]

Job = Literal["write_offs", "tenders", "quotes"]

JOBS: dict[Job, Callable[[Random, date, date], Drawn]] = {
    "write_offs": write_offs.draw,
    "tenders": tenders.draw,
    "quotes": quotes.draw,
}
"""Each takes the day of the incident, and today."""
