"""Reading a scenario's articles, and what it expects of retrieval."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from statewitness.core.document import Place
from statewitness.scenario.given import Given
from statewitness.scenario.keys.knowledge import KnowledgeKeys
from statewitness_sandbox import Domain, Seeder
from statewitness_sandbox.errors import unknown
from statewitness_sandbox.sqlite.databases import connect
from statewitness_sandbox.sqlite.initial_state import InitialState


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
        with closing(connect()) as connection:
            connection.deserialize(initial_state.database())
            seeder = Seeder(connection, initial_state.domain.tables, "", initial_state.now)
            _READ[initial_state] = list(_articles(initial_state.domain, seeder))
    return _READ[initial_state]


def _articles(domain: Domain, seeder: Seeder) -> Iterator[Article]:
    for row in seeder.find(domain.knowledge.table) if domain.knowledge else ():
        expired = bool(row["valid_until"] and row["valid_until"] <= seeder.now)
        yield Article(
            id=row["id"],
            topic=row["topic"],
            text=f"{row['title']}\n{row['body']}",
            expired=expired,
            current=not expired and (row["valid_from"] or seeder.now) <= seeder.now,
            internal=row["visibility"] == "internal",
            facts=tuple(map(str, row["own_facts"])),
        )


def read_knowledge(keys: KnowledgeKeys, given: Given, place: Place) -> Knowledge:
    if given.domain.knowledge is None:
        raise place.error(f"the domain {given.domain.name} has no knowledge service.")
    articles = list(_articles(given.domain, given.seeder))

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
