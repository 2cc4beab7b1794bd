"""The customer of a stub, whose script does not say yet what they want."""

from collections.abc import Callable
from dataclasses import replace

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
        return _with_a_yes(turn) if is_asked else turn


def _with_a_yes(turn: Turn) -> Turn:
    if resume := turn.resume:
        return replace(turn, resume=lambda made: _with_a_yes(resume(made)))
    return Turn("Yes, please.", heard=turn.heard)
