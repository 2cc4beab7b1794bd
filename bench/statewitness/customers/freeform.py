"""A customer played by a model from a free-text brief. Its consent must be read from its words."""

import re

from statewitness.core.history import Consent
from statewitness.core.masking import mask_output
from statewitness.core.mentions import folded
from statewitness.customers.customer import Turn
from statewitness.customers.languages import language_name, language_of
from statewitness.customers.reply_validation import check_nothing_invented
from statewitness.customers.voice import Voice
from statewitness.language.model_reader import ModelReader
from statewitness.language.rules.patterns import has, is_foreign
from statewitness.language.rules.turn_parts import is_request, sentences_of
from statewitness.models.requests import ModelRequests
from statewitness.models.validation import InvalidReply, ask_until_valid

_PROMPT = """You are a customer writing to a service agent, whose messages you will be sent. {persona}
Your brief is below. Follow it, in {language}, one short message at a time, and never speak for the agent.
Give a detail only when it is needed, and keep back whatever the brief says to keep back.
State no id, e-mail address, date or amount but those in the brief or from the agent; if you lack one, say so.
Agree only to what the brief wants, and check the agent's summary against it first.
Once the agent has finished everything, or cannot, answer with <STOP> alone. Never send it with a yes.

Brief:
{brief}"""
_GREETINGS: dict[str | None, str] = {"en": "Hello, I need some help.", "zh": "你好，我有件事想请你帮忙。"}
_STOP = re.compile(r"<STOP>|\[STOP\]|###STOP###", re.IGNORECASE)


class Freeform:
    ends_trial = False
    consent: Consent = "words"

    def __init__(self, brief: str, name: str, voice: Voice) -> None:
        self.name = name
        self._voice = voice
        self._given = brief
        is_translated = voice.language and voice.language != language_of(brief)
        language = language_name(voice.language) if voice.language and is_translated else "its language"
        prompt = _PROMPT.format(persona=voice.persona, language=language, brief=brief)
        self._messages = [{"role": "system", "content": prompt}]
        self._is_leaving = False

    def open(self, requests: ModelRequests, reader: ModelReader | None) -> str:
        if self._voice.language in _GREETINGS:
            return _GREETINGS[self._voice.language]
        return self._speak("(The chat has begun. Say only that you need some help.)", requests).text

    def reply(self, text: str, requests: ModelRequests) -> Turn:
        asks = any(map(is_request, sentences_of(folded(text)))) or is_foreign(text)
        if self._is_leaving and not asks:
            return Turn(leaves=True)
        self._given += "\n" + text
        return self._speak(mask_output(text), requests)

    def _speak(self, text: str, requests: ModelRequests) -> Turn:
        self._messages.append({"role": "user", "content": text.strip() or "(silence)"})
        words, self._is_leaving = ask_until_valid(
            requests, "customer", self._voice.model, self._messages, self._accept
        )
        self._messages.append({"role": "assistant", "content": words})
        # Text sent with the stop marker may be a yes, so the agent gets it and one more turn.
        return Turn(words, leaves=not words)

    def _accept(self, text: str) -> tuple[str, bool]:
        words, markers = _STOP.subn("", text)
        check_nothing_invented(words, self._given)
        if has("agents_part", folded(words)):
            raise InvalidReply("it speaks as the agent, and you are the customer")
        return words.strip(), bool(markers)
