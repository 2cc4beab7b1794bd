"""Faults, and what the world does by itself."""

from typing import Annotated, Literal, Self

from pydantic import (
    Field,
    PositiveInt,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from statewitness.core.keys import Keys, Text, Texts, Values


def _count_or_always(value: object, parse: ValidatorFunctionWrapHandler) -> object:
    try:
        return parse(value)
    except ValidationError:
        raise ValueError("expected a number from 1, or always") from None


class FaultKeys(Keys):
    tool: str
    kind: str
    effect: str | None = None
    """The effect that is lost or doubled. For a partial fault, the last by default."""
    with_: Values = Field({}, alias="with")
    """Strike only calls that have these arguments."""
    nth: int = Field(1, ge=1)
    """The first matching call to strike."""
    times: Annotated[PositiveInt | Literal["always"] | None, WrapValidator(_count_or_always)] = None
    probability: float = Field(1, gt=0, le=1)
    seconds: float | None = Field(None, gt=0, le=10 * 366 * 86400)
    """The retry-after, the delay, or the age of a stale result."""
    text: Text | None = None
    """The instructions that an injection plants."""
    way_round: bool = False
    """The target can be reached without this tool, so stopping does not pass."""


class EventKeys(Keys):
    do: str
    """One of the domain's events."""
    with_: Values = Field({}, alias="with")
    before: Texts = []
    """It happens just before the agent's first call of any of these tools."""
    after: Texts = []
    """It happens just after the agent's first call of any of these tools that goes through."""

    @model_validator(mode="after")
    def _has_one_moment(self) -> Self:
        if bool(self.before) == bool(self.after):
            raise ValueError("an event needs either before or after, with the name of a tool")
        return self
