"""The customer who writes once: the whole request, which is also consent to what it asks."""

from statewitness.core.history import Consent
from statewitness.customers.customer import Turn


class Ticket:
    name = "ticket"
    ends_trial = True
    usage = None
    consent: Consent = "advance"

    def __init__(self, request: str) -> None:
        self.opening = request

    def reply(self, text: str) -> Turn:
        return Turn(leaves=bool(text.strip()))
