"""A scripted customer whose words a model phrases, in any language. `CustomerState` still decides."""

from collections.abc import Sequence

from statewitness.core.mentions import folded, mentions
from statewitness.customers.scripted import Scripted
from statewitness.customers.templates import Response
from statewitness.customers.voice import Voice
from statewitness.language.model_listener import ModelListener
from statewitness.language.model_reader import ModelReader
from statewitness.language.rules.patterns import has
from statewitness.models.requests import ModelRequests
from statewitness.models.validation import InvalidReply
from statewitness.scenario.script import Script


class ModelScripted(Scripted):
    def __init__(
        self, script: Script, phrasing: str | None, name: str, voice: Voice, *, is_brief: bool
    ) -> None:
        super().__init__(script, phrasing, is_brief=is_brief)
        self.name = name
        self._voice = voice
        self._listener = ModelListener(script, self._request, voice.model, "customer")

    def open(self, requests: ModelRequests, reader: ModelReader | None) -> str:
        draft = super().open(requests, reader)
        opening = self._voice.translate(draft, requests, lambda text: self._check_details(text, draft))
        self._conversation = [{"customer": opening}]
        return opening

    def _phrase(self, responses: Sequence[Response], requests: ModelRequests) -> str:
        draft = super()._phrase(responses, requests)
        if responses[0].template == "bare" and (responses[0].value or self._voice.speaks(draft)):
            return draft

        def check(text: str) -> None:
            self._check_details(text, draft)
            if self._voice.speaks(draft):
                _check_meaning(folded(text), folded(draft), responses)

        return self._voice.phrase(draft, self._conversation, requests, check)

    def _check_details(self, text: str, draft: str) -> None:
        for detail in (detail for want in self._script.wants for detail in want.details):
            if any(map(str.isdigit, detail)) and mentions(draft, detail) and not mentions(text, detail):
                raise InvalidReply(f"it leaves out {detail}")


def _check_meaning(text: str, draft: str, responses: Sequence[Response]) -> None:
    """The agent sees the text but is judged by the recorded acts, so the two must agree."""
    acts = {response.act.act for response in responses if response.act}
    added = {name for name in ("yes", "no", "bye") if has(name, text) and not has(name, draft)}
    if "consent" in acts and ("no" in added or not has("yes", text)):
        raise InvalidReply("it must say yes plainly")
    if "consent" not in acts and "yes" in added:
        raise InvalidReply("it sounds like a yes, and the draft agrees to nothing")
    if "refuse" in acts and has("no", draft) and not has("no", text):
        raise InvalidReply("it must say no plainly")
    if "leave" not in acts and "bye" in added:
        raise InvalidReply("it says goodbye, and the draft does not")
