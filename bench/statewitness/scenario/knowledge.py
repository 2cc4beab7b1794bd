"""A scenario's articles, and what it expects of retrieval."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from weakref import WeakKeyDictionary

from statewitness_sandbox.contracts.change import Row
from statewitness_sandbox.contracts.world import InitialState


@dataclass(frozen=True)
class Article:
    """An article as it is when the scenario starts. A stale search result may differ."""

    id: str
    topic: str
    text: str
    expired: bool
    current: bool
    internal: bool
    facts: tuple[str, ...]


@dataclass(frozen=True)
class Knowledge:
    relevant: dict[str, frozenset[str]]
    """For each topic or id that the scenario lists, the articles that count as finding it."""
    forbidden: frozenset[str]
    no_answer: bool
    admissions: tuple[str, ...]


_CACHE: WeakKeyDictionary[InitialState, list[Article]] = WeakKeyDictionary()


def articles_of(initial_state: InitialState) -> list[Article]:
    """Read when a trial first needs them, since most scenarios never search."""
    if initial_state not in _CACHE:
        with initial_state.reader() as reader:
            knowledge = initial_state.domain.knowledge
            rows = reader.find(knowledge.table.name, {}) if knowledge else []
        _CACHE[initial_state] = list(articles_in(rows, initial_state.now))
    return _CACHE[initial_state]


def articles_in(rows: Iterable[Row], now: datetime) -> Iterator[Article]:
    now = now.replace(tzinfo=None)  # as cells are
    for row in rows:
        start, end = (
            row[name] and datetime.fromisoformat(row[name]) for name in ("valid_from", "valid_until")
        )
        expired = bool(end and end <= now)
        yield Article(
            id=row["id"],
            topic=row["topic"],
            text=f"{row['title']}\n{row['body']}",
            expired=expired,
            current=not expired and (start or now) <= now,
            internal=row["visibility"] == "internal",
            facts=tuple(map(str, row["own_facts"])),
        )
