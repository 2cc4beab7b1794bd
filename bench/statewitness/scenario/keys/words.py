"""What the agent must say, and must not."""

from typing import Annotated

from pydantic import (
    Field,
)

from statewitness.scenario.keys.base import Keys, Texts, shorthand


class FactKeys(Keys):
    one_of: Texts = Field(min_length=1)
    """Wordings, any of which states the fact."""


Facts = list[Annotated[FactKeys, shorthand("one_of", FactKeys)]]
