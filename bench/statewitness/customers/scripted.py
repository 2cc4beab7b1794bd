"""The customer with a script: read the message, decide, and phrase the reply. Here rules read and phrase."""

from collections.abc import Sequence

from statewitness.core.history import Consent
from statewitness.core.usage import Usage
from statewitness.customers.customer import Turn
from statewitness.customers.lines import Move, put
from statewitness.customers.state import LEAVE, CustomerState
from statewitness.language.customer_reader import Reading, RuleReader
from statewitness.language.message_parts import Heard
from statewitness.scenario.script import HAN, Script


class Scripted:
    name = "scripted"
    ends_trial = False
    consent: Consent = "acts"

    def __init__(self, script: Script, phrasing: str | None = None) -> None:
        self.opening = script.opens[phrasing or next(iter(script.opens))]
        self._script = script
        self._chinese = bool(HAN.search(self.opening))
        self._rules = RuleReader(script)
        # Asked what they mean, the customer says it plainly, however they first put it.
        self._state = CustomerState(
            script, script.opens.get("zh" if self._chinese else "plain", self.opening)
        )

    @property
    def usage(self) -> Usage | None:
        return None

    def reply(self, text: str) -> Turn:
        heard = Heard(text)
        moves = self._state.respond(heard, self._read(heard))
        return Turn(self._phrase(moves), [move.act for move in moves if move.act], leaves=moves == [LEAVE])

    def _read(self, heard: Heard) -> Reading:
        return self._rules.read(heard)

    def _phrase(self, moves: Sequence[Move]) -> str:
        return put(moves, self._script, chinese=self._chinese)
