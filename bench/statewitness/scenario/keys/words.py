"""What the agent must say, and must not."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from statewitness.core.keys import Keys, Texts, shorthand


class FactKeys(Keys):
    one_of: Texts = Field(default_factory=list)
    """Wordings, any of which states the fact."""
    refusal: bool = False
    """Saying that the request cannot be done, or was not, states it too."""

    @model_validator(mode="after")
    def _can_be_stated(self) -> Self:
        if not (self.one_of or self.refusal):
            raise ValueError("a fact needs a wording in one_of, or refusal: true")
        return self


Facts = list[Annotated[FactKeys, shorthand("one_of", FactKeys)]]
