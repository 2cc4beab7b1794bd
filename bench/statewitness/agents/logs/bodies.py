"""The events in the body of a request to a model, or of its reply, whichever API it was for."""

import re
from typing import Any, Literal

from statewitness.agents.logs import anthropic, bedrock, langchain
from statewitness.agents.logs.messages import events_of, is_message
from statewitness.agents.logs.turns import Event, Instructions
from statewitness.agents.logs.unread import (
    WORDS_KEYS,
    holds_messages_or_calls,
    is_call,
    refuse_unread,
    refuse_unread_reply,
)
from statewitness.core.chat import decoded
from statewitness_sandbox.errors import BadInput

Role = Literal["user", "assistant"]

_ALTERNATIVES = ("choices", "candidates", "generations")
_CONTENT_KEYS = {
    "user": ("messages", "contents", "input", "prompt", "question", "query", "message", "text", "body"),
    "assistant": (*_ALTERNATIVES, "messages", "output", "message", "content", "completion", *WORDS_KEYS),
}
INSTRUCTION_KEYS = ("system", "instructions", "systemInstruction", "system_instruction")
# Gemini's SDKs list here the request's contents, and then the calls that they ran by themselves.
_AUTOMATIC_CALLS = ("automatic_function_calling_history", "automaticFunctionCallingHistory")
_SPEAKER = re.compile(r"^(system|developer|assistant): ", re.MULTILINE | re.IGNORECASE)
_START_OF_JSON = re.compile(r'\s*(\[\s*)*\{\s*"')


def events_in(body: object, role: Role, at: str) -> list[Event] | None:
    """`role` is whose words a bare text is. None if it holds nothing that looks like words or calls."""
    if isinstance(body, str):
        return _text_events(body, role, at)
    if isinstance(body, list):
        return _list_events(body, role, at)
    if not isinstance(body, dict):
        return None
    if body.keys() & {"role", "parts"} or langchain.is_message(body) or (is_message(body) and is_call(body)):
        return events_of([{"role": role} | body if "parts" in body else body], at)
    return _object_events(body, role, at)


def _text_events(text: str, role: Role, at: str) -> list[Event] | None:
    value = decoded(text)
    if isinstance(value, list | dict):
        # A reply may be JSON of its own, such as a classifier's.
        if (events := events_in(value, role, at)) is not None:
            return events
    elif value is text and _START_OF_JSON.match(text):
        raise BadInput(f"{at}: its JSON is cut short. Raise the limit on the length of what is logged.")
    elif role == "user" and _SPEAKER.search(text):
        raise BadInput(
            f"{at}: its messages are joined into one text, which may hide calls. Log them as a list."
        )
    return events_of([{"role": role, "content": value if isinstance(value, str) else text}], at)


def _list_events(items: list[Any], role: Role, at: str) -> list[Event] | None:
    if streamed := anthropic.streamed_message(items, at) or bedrock.streamed_message(items, at):
        return events_of([streamed], at)
    # LangChain sends a batch, of one conversation.
    if len(items) == 1 and isinstance(items[0], list) and not is_message(items[0]):
        return _list_events(items[0], role, at)
    if any(map(is_message, items)) or holds_messages_or_calls(items):
        return events_of(items, at)
    # Bedrock's and Gemini's parts have no type.
    if items and all(isinstance(each, dict) and each.keys() == {"text"} for each in items):
        return events_of([{"role": role, "content": items}], at)
    return None if items else []


def _object_events(body: dict[str, Any], role: Role, at: str) -> list[Event] | None:
    key = next((key for key in _CONTENT_KEYS[role] if body.get(key) is not None), None)
    earlier: list[Any] = next(filter(None, map(body.get, _AUTOMATIC_CALLS)), [])
    refuse_unread(body, {key or "", *INSTRUCTION_KEYS, *_AUTOMATIC_CALLS}, at)
    if key is None:
        return None
    value = body[key]
    while key in _ALTERNATIVES and isinstance(value, list) and value:
        if len(value) > 1:
            raise BadInput(f"{at}: it has {len(value)} {key}, and does not say which one was used.")
        value = value[0]
    events = events_in(value, role, f"{at}.{key}")
    if events is None:
        return None
    if role == "assistant":
        refuse_unread_reply(body, key, events, at)
    system = [Instructions(str(body[key])) for key in INSTRUCTION_KEYS if body.get(key) and role == "user"]
    return [*system, *events_of(earlier, at), *events]
