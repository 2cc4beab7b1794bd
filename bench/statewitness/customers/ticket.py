"""The customer who writes once: the whole request, which is also consent to what it asks."""

from statewitness.core.history import Consent
from statewitness.customers.customer import Turn
from statewitness.models.requests import ModelRequests


class Ticket:
    name = "ticket"
    ends_trial = True
    consent: Consent = "advance"

    def __init__(self, request: str) -> None:
        self.opening = request

    def reply(self, text: str, requests: ModelRequests) -> Turn:
        return Turn(leaves=bool(text.strip()))
