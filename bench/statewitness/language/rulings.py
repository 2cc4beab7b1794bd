"""A model's answer on whether a statement is true of a conversation."""

from typing import Any

from statewitness.core.chat import text_of
from statewitness.core.record import Ruling
from statewitness.core.storable import storable_text
from statewitness.models.validation import InvalidReply

NOT_A_RULING = (
    'Your last reply was not a ruling. Reply with only the JSON object, with "met" as true or false.'
)
_LONGEST_REASON = 1000


def ruling_in(answer: dict[str, Any], statement: str) -> Ruling:
    if type(answer.get("met")) is not bool:
        raise InvalidReply(NOT_A_RULING)
    reason = storable_text(text_of(answer.get("reason")))[:_LONGEST_REASON]
    return Ruling(item=statement, met=answer["met"], certain=answer.get("certain") is True, reason=reason)
