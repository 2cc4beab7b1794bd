"""The scripted customer. Rules read the agent's message, `CustomerState` decides, and templates reply."""

from collections.abc import Sequence

from statewitness.core.acts import Act
from statewitness.core.history import Consent
from statewitness.customers.customer import Turn
from statewitness.customers.state import LEAVE, CustomerState
from statewitness.customers.templates import Response, render
from statewitness.language.customer_reader import Reading, RuleReader
from statewitness.language.message_parts import AgentMessage
from statewitness.models.requests import ModelRequests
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

    def reply(self, text: str, requests: ModelRequests) -> Turn:
        message = AgentMessage(text)
        responses = self._state.respond(message, self._read(message, requests))
        acts: list[Act] = [response.act for response in responses if response.act]
        return Turn(self._phrase(responses, requests), acts, leaves=responses == [LEAVE])

    def _read(self, message: AgentMessage, requests: ModelRequests) -> Reading:
        return self._rules.read(message)

    def _phrase(self, responses: Sequence[Response], requests: ModelRequests) -> str:
        return render(responses, self._script, chinese=self._chinese)
