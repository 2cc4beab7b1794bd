"""A single-turn case: one call or none, and words in the reply."""

from typing import Self

from pydantic import Field, model_validator

from statewitness.core.keys import Keys, Text, Texts, Values


class ExpectKeys(Keys):
    call: str | None
    """The tool to call, whatever the service then answers; or null for a reply with no call."""
    with_: Values = Field({}, alias="with")
    """Arguments that the call must have."""
    matching: dict[str, Text] = {}
    """Regular expressions that the whole of an argument must match."""
    keywords: Texts = []
    """Words that the reply must hold."""

    @model_validator(mode="after")
    def _arguments_need_a_call(self) -> Self:
        if self.call is None and (self.with_ or self.matching):
            raise ValueError("there are arguments, but no tool is expected")
        return self
