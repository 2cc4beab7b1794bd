"""The customer who writes once: the whole request, which is also consent to what it asks."""

from statewitness.core.history import Consent
from statewitness.customers.customer import Turn
from statewitness.customers.voice import Voice
from statewitness.language.model_reader import ModelReader
from statewitness.models.requests import ModelRequests


class Ticket:
    name = "ticket"
    ends_trial = True
    consent: Consent = "advance"

    def __init__(self, request: str, name: str = name, voice: Voice | None = None) -> None:
        self.name = name
        self._request = request
        self._voice = voice

    def open(self, requests: ModelRequests, reader: ModelReader | None) -> str:
        return self._voice.translate(self._request, requests) if self._voice else self._request

    def reply(self, text: str, requests: ModelRequests) -> Turn:
        return Turn(leaves=bool(text.strip()))
