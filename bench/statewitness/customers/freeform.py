"""A customer played by a model from a free-text brief. Its consent must be read from its words."""

import re
from collections.abc import Mapping
from functools import partial

from statewitness.core.chat import read_call, result_text
from statewitness.core.history import Consent, CustomerCall
from statewitness.core.masking import mask_output
from statewitness.core.mentions import folded
from statewitness.customers.customer import ToolUse, Turn
from statewitness.customers.languages import language_name, language_of
from statewitness.customers.reply_validation import check_nothing_invented
from statewitness.customers.results import as_seen
from statewitness.customers.voice import Voice
from statewitness.language.model_reader import ModelReader
from statewitness.language.rules.patterns import has, is_foreign
from statewitness.language.rules.turn_parts import is_request, sentences_of
from statewitness.models.api import Json
from statewitness.models.model import ModelReply
from statewitness.models.requests import ModelRequests
from statewitness.models.tool_messages import with_results
from statewitness.models.validation import InvalidReply, ask_until_accepted, whole_text
from statewitness_sandbox import Tool

_PROMPT = """You are a customer writing to a service agent, whose messages you will be sent. {persona}
Your brief is below. Follow it, in {language}, one short message at a time, and never speak for the agent.
Give a detail only when it is needed, and keep back whatever the brief says to keep back.
State no id, e-mail address, date or amount but those in the brief or from the agent; if you lack one, say so.
Agree only to what the brief wants, and check the agent's summary against it first.
Once the agent has finished everything, or cannot, answer with <STOP> alone. Never send it with a yes.
{tools}
Brief:
{brief}"""
_TOOLS = """Your tools are things that you can do yourself. The agent cannot use them, and sees neither \
your calls nor their results. Use one only when the agent asks you to or the brief says so, and not if the \
brief rules it out. In each turn, either call tools or write. Afterwards say in your own words what you saw, \
which you may state like the brief's details. Never make up a result, or say that you did what you did not, \
unless the brief tells you to.
"""
MAX_CALLS_IN_A_TURN = 20
_GREETINGS: dict[str | None, str] = {"en": "Hello, I need some help.", "zh": "你好，我有件事想请你帮忙。"}
_STOP = re.compile(r"<STOP>|\[STOP\]|###STOP###", re.IGNORECASE)


class Freeform:
    ends_trial = False
    consent: Consent = "words"

    def __init__(self, brief: str, name: str, voice: Voice, tools: Mapping[str, Tool]) -> None:
        self.name = name
        self._voice = voice
        self._tools = tools
        self._given = brief
        is_translated = voice.language and voice.language != language_of(brief)
        language = language_name(voice.language) if voice.language and is_translated else "its language"
        prompt = _PROMPT.format(
            persona=voice.persona, language=language, brief=brief, tools=_TOOLS if tools else ""
        )
        self._messages: list[Json] = [{"role": "system", "content": prompt}]
        self._is_leaving = False

    def open(self, requests: ModelRequests, reader: ModelReader | None) -> str:
        if self._voice.language in _GREETINGS:
            return _GREETINGS[self._voice.language]
        self._hear("(The chat has begun. Say only that you need some help.)")
        return self._take_turn(requests, {}).text

    def reply(self, text: str, requests: ModelRequests) -> Turn:
        asks = any(map(is_request, sentences_of(folded(text)))) or is_foreign(text)
        is_over = self._is_leaving and not asks
        if is_over and not self._tools:
            return Turn(leaves=True)
        self._given += "\n" + text
        self._hear(mask_output(text))
        turn = self._take_turn(requests, self._tools)
        # A message that asks no question may still give them something to do.
        return Turn(leaves=True) if is_over and not turn.uses else turn

    def _hear(self, text: str) -> None:
        self._messages.append({"role": "user", "content": text.strip() or "(silence)"})

    def _take_turn(self, requests: ModelRequests, tools: Mapping[str, Tool], calls_made: int = 0) -> Turn:
        def accept(reply: ModelReply) -> Turn:
            if not (tools and reply.calls):
                return self._say(whole_text(reply))
            if calls_made + len(reply.calls) > MAX_CALLS_IN_A_TURN:
                raise InvalidReply(f"it makes over {MAX_CALLS_IN_A_TURN} calls without a word to the agent")
            return Turn(uses=_uses_in(reply, tools), resume=partial(resume, reply))

        def resume(reply: ModelReply, made: list[CustomerCall]) -> Turn:
            self._messages += with_results(reply, made, self._messages)
            self._given += "".join(f"\n{as_seen(call.result)}\n{result_text(call.result)}" for call in made)
            return self._take_turn(requests, tools, calls_made + len(made))

        schemas = [{"type": "function", "function": tool.schema} for tool in tools.values()]
        return ask_until_accepted(requests, "customer", self._voice.model, self._messages, accept, schemas)

    def _say(self, text: str) -> Turn:
        words, markers = _STOP.subn("", text)
        check_nothing_invented(words, self._given)
        if has("agents_part", folded(words)):
            raise InvalidReply("it speaks as the agent, and you are the customer")
        words, self._is_leaving = words.strip(), bool(markers)
        self._messages.append({"role": "assistant", "content": words})
        # Text sent with the stop marker may be a yes, so the agent gets it and one more turn.
        return Turn(words, leaves=not words)


def _uses_in(reply: ModelReply, tools: Mapping[str, Tool]) -> list[ToolUse]:
    """Words beside the calls are not passed on, since they were written before the results were known."""
    if reply.finish_reason == "length":  # a server may close cut-off JSON
        raise InvalidReply("it was cut off")
    uses = []
    for name, _, arguments in (read_call(call, tools) for call in reply.calls):
        if name not in tools:
            raise InvalidReply(f"you have no tool named {name[:64]!r}")
        if not isinstance(arguments, dict):
            raise InvalidReply(f"the arguments of {name} were not a JSON object")
        uses.append(ToolUse(name, arguments))
    return uses
