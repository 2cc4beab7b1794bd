"""The customer of a stub, whose script does not say yet what they want."""

from collections.abc import Callable

from statewitness.core.acts import Proposal
from statewitness.core.history import Consent
from statewitness.customers.customer import Customer, Turn
from statewitness.language.model_reader import ModelReader
from statewitness.models.requests import ModelRequests


class Agreeing:
    """Follows the script, but says yes to whatever is proposed."""

    name = "agreeing"
    ends_trial = False
    consent: Consent = "words"

    def __init__(self, scripted: Callable[[], Customer]) -> None:
        self._scripted = scripted()

    def open(self, requests: ModelRequests, reader: ModelReader | None) -> str:
        return self._scripted.open(requests, reader)

    def reply(self, text: str, requests: ModelRequests) -> Turn:
        turn = self._scripted.reply(text, requests)
        is_asked = any(isinstance(act, Proposal) and act.asks for act in turn.heard)
        return Turn("Yes, please.", heard=turn.heard) if is_asked else turn
