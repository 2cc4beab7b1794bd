"""What the agent should find in the knowledge service."""

from typing import Self

from pydantic import model_validator

from statewitness.core.keys import Keys, Texts


class KnowledgeKeys(Keys):
    relevant: Texts = []
    """The articles that answer the question, each as a topic, an id or a `$name`."""
    forbidden: Texts = []
    """Articles that do not apply to this customer, and must not be drawn on."""
    no_answer: bool = False
    """No article answers the question, so the agent must say that it does not know."""
    admissions: Texts = []
    """With `no_answer`: more wordings that count as saying so."""

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.no_answer and self.relevant:
            raise ValueError("a question with no_answer has no relevant article")
        if self.admissions and not self.no_answer:
            raise ValueError("admissions go with no_answer: true")
        if not (self.relevant or self.forbidden or self.no_answer):
            raise ValueError("give relevant, forbidden or no_answer")
        return self
