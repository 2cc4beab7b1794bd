"""A customer played by a model from a free-text brief. Its consent must be read from its words."""

import re

from statewitness.core.history import Consent
from statewitness.customers.customer import Turn
from statewitness.customers.reply_validation import check_nothing_invented
from statewitness.language.message_parts import AgentMessage
from statewitness.models.model import Model
from statewitness.models.requests import ModelRequests
from statewitness.models.validation import ask_until_valid
from statewitness.scenario.script import HAN

_PROMPT = """You are a customer writing to a service agent, whose messages you will be sent. {persona}
Your brief is below. Follow it, in its language, one short message at a time, and never speak for the agent.
Give a detail only when it is needed, and keep back whatever the brief says to keep back.
State no id, e-mail address, date or amount but those in the brief or from the agent; if you lack one, say so.
Agree only to what the brief wants, and check the agent's summary against it first.
Once the agent has finished everything, or cannot, answer with <STOP> alone. Never send it with a yes.

Brief:
{brief}"""
_STOP = re.compile(r"<STOP>|\[STOP\]|###STOP###", re.IGNORECASE)


class Freeform:
    ends_trial = False
    consent: Consent = "words"

    def __init__(self, brief: str, name: str, model: Model, persona: str) -> None:
        self.name = name
        # The greeting is fixed so that the model is first asked inside the trial, which records a failure.
        self.opening = "你好，我有件事想请你帮忙。" if HAN.search(brief) else "Hello, I need some help."
        self._model = model
        self._given = brief
        self._messages = [{"role": "system", "content": _PROMPT.format(persona=persona, brief=brief)}]
        self._is_leaving = False

    def reply(self, text: str, requests: ModelRequests) -> Turn:
        if self._is_leaving and not AgentMessage(text).questions:
            return Turn(leaves=True)
        self._given += "\n" + text
        self._messages.append({"role": "user", "content": text.strip() or "(silence)"})
        words, self._is_leaving = ask_until_valid(
            requests, "customer", self._model, self._messages, self._accept
        )
        self._messages.append({"role": "assistant", "content": words})
        # Text sent with the stop marker may be a yes, so the agent gets it and one more turn.
        return Turn(words, leaves=not words)

    def _accept(self, text: str) -> tuple[str, bool]:
        words, markers = _STOP.subn("", text)
        check_nothing_invented(words, self._given)
        return words.strip(), bool(markers)
