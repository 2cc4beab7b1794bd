"""Reading what a scenario expects of retrieval."""

from dataclasses import dataclass

from statewitness.scenario.document import Place
from statewitness.scenario.given import Given
from statewitness.scenario.keys.knowledge import KnowledgeKeys


@dataclass(frozen=True)
class Knowledge:
    relevant: tuple[str, ...]


def read_knowledge(keys: KnowledgeKeys, given: Given, place: Place) -> Knowledge:
    return Knowledge(tuple(given.text(raw, place / "relevant" / i) for i, raw in enumerate(keys.relevant)))
