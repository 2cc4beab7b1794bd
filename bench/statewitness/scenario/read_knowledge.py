"""Reading a scenario's articles, and what it expects of retrieval."""

from statewitness.core.place import Place
from statewitness.scenario.given import Given
from statewitness.scenario.keys import KnowledgeKeys
from statewitness.scenario.knowledge import Article, Knowledge, articles_in
from statewitness_sandbox.errors import unknown


def read_knowledge(keys: KnowledgeKeys | None, given: Given, place: Place) -> Knowledge | None:
    if keys is None:
        return None
    if given.domain.knowledge is None:
        raise place.error(f"the domain {given.domain.name} has no knowledge service.")
    table = given.domain.tables[given.domain.knowledge.table.name]
    articles = list(articles_in((found.row for found in given.find(table, {})), given.now))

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
