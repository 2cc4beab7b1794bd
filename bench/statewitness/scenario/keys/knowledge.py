"""What the agent should find in the knowledge service."""

from statewitness.scenario.keys.base import Keys, Texts


class KnowledgeKeys(Keys):
    relevant: Texts = []
    """The articles that answer the question."""
