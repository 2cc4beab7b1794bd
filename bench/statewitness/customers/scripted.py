"""The scripted customer. A listener hears the agent's turn, `CustomerState` decides, and templates reply."""

from collections.abc import Sequence

from statewitness.core.acts import Act
from statewitness.core.history import Consent, CustomerCall
from statewitness.core.masking import mask_output
from statewitness.customers.customer import Turn
from statewitness.customers.languages import is_chinese
from statewitness.customers.own_steps import OwnSteps, Planned
from statewitness.customers.state import LEAVE, CustomerState
from statewitness.customers.templates import Response, render
from statewitness.language.model_listener import ModelListener
from statewitness.language.model_reader import ModelReader
from statewitness.language.rules.listener import RuleListener, is_plain_goodbye
from statewitness.models.requests import ModelRequests
from statewitness.scenario.script import Script


class Scripted:
    name = "scripted"
    ends_trial = False
    consent: Consent = "acts"

    def __init__(self, script: Script, phrasing: str | None = None, *, is_brief: bool = False) -> None:
        self._script = script
        self._opening = script.opens[phrasing or next(iter(script.opens))]
        self._chinese = is_chinese(self._opening)
        self._listener: RuleListener | ModelListener = RuleListener(script)
        self._conversation = [{"customer": self._opening}]
        # A request is restated in its plain phrasing, whichever phrasing opened the conversation.
        self._request = script.opens.get("zh" if self._chinese else "plain", self._opening)
        self._state = CustomerState(script, self._request, is_brief=is_brief)
        self._steps = OwnSteps(script, chinese=self._chinese)

    def open(self, requests: ModelRequests, reader: ModelReader | None) -> str:
        if reader:
            self._listener = ModelListener(self._script, self._request, reader.model, "reader")
        return self._opening

    def reply(self, text: str, requests: ModelRequests) -> Turn:
        heard = self._listener.hear(text, self._conversation, requests) if self._must_listen(text) else []
        self._conversation.append({"agent": mask_output(text)})
        plan = [] if self._state.is_backing_out else self._steps.plan(heard)

        def answer(made: Sequence[CustomerCall]) -> Turn:
            responses = self._state.respond(heard, list(self._steps.reports(plan, made)))
            acts: list[Act] = [response.act for response in responses if response.act]
            words = self._phrase(responses, requests)
            self._conversation.append({"customer": words})
            return Turn(words, acts, leaves=responses == [LEAVE], heard=heard)

        uses = [each.use for each in plan if isinstance(each, Planned)]
        return Turn(heard=heard, uses=uses, resume=answer) if uses else answer([])

    def _must_listen(self, text: str) -> bool:
        """No model is paid to hear a turn on which nothing depends. The review still reads it."""
        if isinstance(self._listener, RuleListener):
            return True
        is_parting = self._state.is_finished and is_plain_goodbye(text) and not self._script.tools
        return bool(text.strip()) and not self._state.is_backing_out and not is_parting

    def _phrase(self, responses: Sequence[Response], requests: ModelRequests) -> str:
        return render(responses, self._script, chinese=self._chinese)
