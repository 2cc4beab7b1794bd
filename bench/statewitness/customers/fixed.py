"""A customer whose messages are fixed beforehand, whatever the agent says. It leaves after the last."""

from collections.abc import Iterable, Sequence

from statewitness.core.history import Consent
from statewitness.customers.customer import ToolUse, Turn
from statewitness.language.model_reader import ModelReader
from statewitness.models.requests import ModelRequests


class FixedCustomer:
    ends_trial = False
    consent: Consent = "words"

    def __init__(
        self, name: str, opening: str, replies: Iterable[str], uses: Iterable[Sequence[ToolUse]] = ()
    ) -> None:
        """`uses` are the calls that come before each reply."""
        self.name = name
        self._opening = opening
        self._turns = map(Turn, replies)
        self._uses = iter(uses)

    def open(self, requests: ModelRequests, reader: ModelReader | None) -> str:
        return self._opening

    def reply(self, text: str, requests: ModelRequests) -> Turn:
        turn, uses = next(self._turns, Turn(leaves=True)), next(self._uses, ())
        return Turn(uses=uses, resume=lambda _: turn) if uses else turn
