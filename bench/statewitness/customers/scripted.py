"""The scripted customer. Rules read the agent's message, `CustomerState` decides, and templates reply."""

from collections.abc import Sequence

from statewitness.core.history import Consent
from statewitness.core.usage import Usage
from statewitness.customers.customer import Turn
from statewitness.customers.state import LEAVE, CustomerState
from statewitness.customers.templates import Response, render
from statewitness.language.customer_reader import Reading, RuleReader
from statewitness.language.message_parts import AgentMessage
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
        # A request is restated in its plain phrasing, whichever phrasing opened the conversation.
        self._state = CustomerState(
            script, script.opens.get("zh" if self._chinese else "plain", self.opening)
        )

    @property
    def usage(self) -> Usage | None:
        return None

    def reply(self, text: str) -> Turn:
        message = AgentMessage(text)
        responses = self._state.respond(message, self._read(message))
        acts = [response.act for response in responses if response.act]
        return Turn(self._phrase(responses), acts, leaves=responses == [LEAVE])

    def _read(self, message: AgentMessage) -> Reading:
        return self._rules.read(message)

    def _phrase(self, responses: Sequence[Response]) -> str:
        return render(responses, self._script, chinese=self._chinese)
