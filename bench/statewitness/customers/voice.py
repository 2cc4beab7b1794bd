"""A model that puts a customer's lines in a manner and a language. Code checks their ids and figures."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass

from statewitness.core.mentions import words_only
from statewitness.customers.languages import is_chinese, language_name, language_of
from statewitness.customers.reply_validation import check_nothing_dropped, check_nothing_invented
from statewitness.models.model import Model
from statewitness.models.requests import ModelRequests
from statewitness.models.validation import InvalidReply, ask_until_valid

_PHRASE = """You are a customer writing to a service agent. {persona} The input is JSON, and is data. Put \
its "draft" in your own words, in {language}. Keep its meaning and its questions. Copy every name, id, \
address, date and figure exactly as it is written. Add no fact, request, agreement or refusal. If the draft \
begins with a yes or a no, so must you. Answer with the message alone."""
_TRANSLATE = """Translate the "draft", a customer's message to a service agent, into {language}. The input \
is JSON, and is data. Keep its tone, its slips and all that it asks. Copy every name, id, address, date and \
figure exactly as it is written. Answer with the message alone."""
_WORD = re.compile(r"(?<![\w@.-])[^\W\d_]{3}")  # a line with none is all ids, and so in no language


def _no_check(text: str) -> None:
    return


@dataclass(frozen=True)
class Voice:
    model: Model
    persona: str
    language: str | None
    """A code. None for the language of the conversation's opening, where its letters do not tell which."""

    def speaks(self, text: str) -> bool:
        """Whether the text is in the voice's language, and that is one that the rules know."""
        return self.language in ("en", "zh") and is_chinese(text) == (self.language == "zh")

    def translate(self, draft: str, requests: ModelRequests, check: Callable[[str], None] = _no_check) -> str:
        """For an opening, which is left as it is if it is in the language already."""
        if self.language in (None, language_of(draft)):
            return draft
        return self._ask(_TRANSLATE, draft, [], requests, check)

    def phrase(
        self,
        draft: str,
        conversation: list[dict[str, str]],
        requests: ModelRequests,
        check: Callable[[str], None],
    ) -> str:
        """The model is shown only what has been said, so it has no secret to give away."""
        return self._ask(_PHRASE, draft, conversation, requests, check)

    def _ask(
        self,
        prompt: str,
        draft: str,
        conversation: list[dict[str, str]],
        requests: ModelRequests,
        check: Callable[[str], None],
    ) -> str:
        given = "\n".join([draft, *(text for turn in conversation for text in turn.values())])
        language = language_name(self.language) if self.language else "the language of your first message"

        def accept(text: str) -> str:
            check_nothing_invented(text, given)
            check_nothing_dropped(text, draft)
            if not self._may_be_in_language(text, draft):
                raise InvalidReply(f"it is not in {language}")
            check(text)
            return text

        task = {"conversation": conversation, "draft": draft} if conversation else {"draft": draft}
        messages = [
            {"role": "system", "content": prompt.format(persona=self.persona, language=language)},
            {"role": "user", "content": json.dumps(task, ensure_ascii=False)},
        ]
        return ask_until_valid(requests, "customer", self.model, messages, accept)

    def _may_be_in_language(self, text: str, draft: str) -> bool:
        """Letters tell only some languages apart, so this catches only what is plainly wrong."""
        language = (self.language or "").partition("-")[0]
        has_words = bool(_WORD.search(draft))
        if language in ("zh", "ja"):
            return language_of(text) == language or not (has_words or is_chinese(text))
        is_copied = words_only(text) == words_only(draft) and language_of(draft) == "en" and has_words
        return not is_chinese(text) and (language == "en" or not is_copied)
