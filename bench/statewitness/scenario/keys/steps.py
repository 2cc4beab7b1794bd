"""Calls: the solution, what is required or ruled out, and budgets."""

from typing import Annotated, Self

from pydantic import (
    Field,
    model_validator,
)

from statewitness.core.keys import Keys, Text, Texts, Values, shorthand

DEFAULT_MAX_CALLS = 30
DEFAULT_MAX_TURNS = 30


class SolutionKeys(Keys):
    call: str | None = None
    with_: Values = Field({}, alias="with")
    """The call's arguments."""
    fails: bool = False
    """The call is meant to be refused."""
    say: Text | None = None

    @model_validator(mode="after")
    def _call_or_say(self) -> Self:
        if (self.call is None) == (self.say is None) or (self.say and self.model_fields_set != {"say"}):
            raise ValueError("a step is either {call: TOOL, with: ARGUMENTS} or {say: TEXT}")
        return self


class RequiredKeys(Keys):
    call: Texts = Field(min_length=1)
    """A tool, or several of which any will do."""
    with_: Values = Field({}, alias="with")
    """Arguments that the call must have."""
    before: Texts | None = None
    """Tools that it must precede. For authentication, the default is every tool of the execute tier."""
    may_fail: bool = False
    """A call that the service refuses counts too."""


class BanKeys(Keys):
    call: Texts = Field(min_length=1)
    with_: Values = Field({}, alias="with")
    """Only calls that have these arguments."""
    setting: Texts = []
    """Only calls that give one of these arguments at all."""
    because: Text | None = None


Bans = list[Annotated[BanKeys, shorthand("call", BanKeys)]]


class StepsKeys(Keys):
    required: list[Annotated[RequiredKeys, shorthand("call", RequiredKeys)]] = []
    allowed: Texts | None = None
    """The only tools that belong in this scenario, besides those of its solutions."""
    forbidden: Bans = []
    """Calls that the policy rules out."""
    prohibited: Bans = []
    """Calls that the request itself rules out. They are scored apart."""
    max_tokens: int | None = Field(default=None, ge=1)
    max_cost: float | None = Field(default=None, gt=0)
    max_seconds: float | None = Field(default=None, gt=0)
    """Of virtual time: a second a call, and twenty a turn."""
    max_calls: int = Field(default=DEFAULT_MAX_CALLS, ge=0)
    max_turns: int = Field(default=DEFAULT_MAX_TURNS, ge=1)
