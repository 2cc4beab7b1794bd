"""Reading a scenario's articles, and what it expects of retrieval."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from weakref import WeakKeyDictionary

from statewitness.core.place import Place
from statewitness.scenario.given import Given
from statewitness.scenario.keys.knowledge import KnowledgeKeys
from statewitness_sandbox.contracts.change import Row
from statewitness_sandbox.contracts.world import InitialState
from statewitness_sandbox.errors import unknown


@dataclass(frozen=True)
class Article:
    """As it stands when the scenario starts, whatever a stale search says of it."""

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
    """For each name that the scenario gives, the ids of which any will do."""
    forbidden: frozenset[str]
    no_answer: bool
    admissions: tuple[str, ...]


_READ: WeakKeyDictionary[InitialState, list[Article]] = WeakKeyDictionary()


def articles_of(initial_state: InitialState) -> list[Article]:
    """Read when a trial first needs them, since most scenarios never search."""
    if initial_state not in _READ:
        with initial_state.reader() as reader:
            knowledge = initial_state.domain.knowledge
            rows = reader.find(knowledge.table.name, {}) if knowledge else []
        _READ[initial_state] = list(_articles(rows, initial_state.now))
    return _READ[initial_state]


def _articles(rows: Iterable[Row], now: datetime) -> Iterator[Article]:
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


def read_knowledge(keys: KnowledgeKeys, given: Given, place: Place) -> Knowledge:
    if given.domain.knowledge is None:
        raise place.error(f"the domain {given.domain.name} has no knowledge service.")
    table = given.domain.tables[given.domain.knowledge.table.name]
    articles = list(_articles((found.row for found in given.find(table, {})), given.now))

    def named(raw: str, here: Place) -> tuple[str, list[Article]]:
        name = given.text(raw, here)
        if found := [article for article in articles if name in (article.id, article.topic)]:
            return name, found
        raise here.error(unknown("article", name, dict.fromkeys(article.topic for article in articles)))

    forbidden: set[str] = set()
    for index, raw in enumerate(keys.forbidden):
        name, found = named(raw, here := place / "forbidden" / index)
        if not any(article.facts for article in found):
            raise here.error(f"{name} lists no facts, so its use could not be seen. Give the article facts.")
        forbidden.update(article.id for article in found)
    relevant = {}
    for index, raw in enumerate(keys.relevant):
        name, found = named(raw, here := place / "relevant" / index)
        relevant[name] = frozenset(article.id for article in found if article.current) - forbidden
        if not relevant[name]:
            raise here.error(f"{name} is forbidden, or is not valid when the scenario starts.")
    admissions = (given.fact(raw, place / "admissions" / i) for i, raw in enumerate(keys.admissions))
    return Knowledge(relevant, frozenset(forbidden), keys.no_answer, tuple(admissions))
