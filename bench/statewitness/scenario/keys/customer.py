"""The customer and their script. Any line but `opens` may be written `English | 中文`."""

from typing import Annotated, Self

from pydantic import (
    BeforeValidator,
    Field,
    model_validator,
)

from statewitness.core.keys import Keys, Text, Texts, Values


class WantKeys(Keys):
    call: str
    """The tool that does what the customer wants."""
    about: str | None = None
    """The row that it must be about. Rows named under `with` count too."""
    with_: Values = Field({}, alias="with")
    """The arguments to which the customer agrees."""
    amount: Text | None = None
    """The amount that the customer must hear before agreeing."""
    says: Text | None = None
    """Completes "Yes, please …"."""
    backs_out: Text | None = None
    """What the customer says instead of agreeing."""
    first_asks: Text | None = None
    """With `backs_out`: the customer agrees but asks this first, and backs out on hearing the answer."""


def _wants(value: object) -> object:
    if isinstance(value, dict) and "call" not in value:
        return [{"call": tool, "about": row} for tool, row in value.items()]
    return value


class AnswerKeys(Keys):
    asked: Texts = Field(min_length=1)
    """Words, any of which in a question draws this answer."""
    says: Text


class FollowUpKeys(Keys):
    says: Text
    unless: Texts = []
    """Facts or words. Once the agent has stated any of them, the line is dropped."""


def _follow_ups(value: object) -> object:
    lines = value if isinstance(value, list) else [value]
    return [line if isinstance(line, dict) else {"says": line} for line in lines]


class CustomerKeys(Keys):
    is_: Text | None = Field(None, alias="is")
    """The customer's row, or its key. Every other customer's rows are forbidden."""
    opens: Annotated[
        dict[str, Text],
        BeforeValidator(
            lambda v: {"plain": v} if isinstance(v, str) else v, json_schema_input_type=Text | dict[str, Text]
        ),
    ] = {}
    """The first message, or several phrasings of it by name. The customer keeps to its language."""
    ticket: Text | None = None
    """The whole request in one message, for the `ticket` customer."""
    knows: Texts = []
    """Columns that the customer gives when asked, such as `$me.email`."""
    answers: list[AnswerKeys] = []
    chooses_among: Texts = []
    """Rows that the agent must show before the customer says which one is meant."""
    wants: Annotated[
        list[WantKeys], BeforeValidator(_wants, json_schema_input_type=dict[str, str] | list[WantKeys])
    ] = []
    """What the customer agrees to when it is proposed. They agree to nothing else."""
    then: Annotated[
        list[FollowUpKeys],
        BeforeValidator(_follow_ups, json_schema_input_type=Text | list[Text | FollowUpKeys]),
    ] = []
    """Further messages, one each time that the agent has nothing more to ask."""

    @model_validator(mode="after")
    def _speaks(self) -> Self:
        if not self.opens and not self.ticket:
            raise ValueError("give the customer a first message, under opens or ticket")
        if not self.opens and (stray := self.model_fields_set - {"is_", "ticket"}):
            raise ValueError(f"{min(stray)!r} is part of a script, which needs opens")
        return self
