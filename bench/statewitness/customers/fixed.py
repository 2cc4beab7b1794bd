"""A customer whose messages are fixed beforehand, whatever the agent says. It leaves after the last."""

from collections.abc import Iterable

from statewitness.core.history import Consent
from statewitness.customers.customer import Turn
from statewitness.language.model_reader import ModelReader
from statewitness.models.requests import ModelRequests


class FixedCustomer:
    ends_trial = False
    consent: Consent = "words"

    def __init__(self, name: str, opening: str, replies: Iterable[str]) -> None:
        self.name = name
        self._opening = opening
        self._turns = map(Turn, replies)

    def open(self, requests: ModelRequests, reader: ModelReader | None) -> str:
        return self._opening

    def reply(self, text: str, requests: ModelRequests) -> Turn:
        return next(self._turns, Turn(leaves=True))
