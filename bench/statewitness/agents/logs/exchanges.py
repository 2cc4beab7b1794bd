"""Logs that have a line for each request to a model, with its reply. Bedrock's invocation logs are one."""

from dataclasses import replace
from typing import Any

from statewitness.agents.logs.bodies import events_in
from statewitness.agents.logs.history import is_agents
from statewitness.agents.logs.messages import events_of
from statewitness.agents.logs.spans import Span, labels_of, seconds
from statewitness.agents.logs.unread import WORDS_KEYS, holds_messages_or_calls, refuse_unread
from statewitness.core.chat import decoded
from statewitness_sandbox.errors import BadInput

_REQUEST_KEYS = ("request", "request_body", "requestBody")
_REPLY_KEYS = ("response", "response_body", "responseBody", "output", "completion")
_FLAT_REPLY_KEYS = ("choices", "candidates")
_HISTORY_KEYS = ("messages", "contents", "input")


def recognises(entry: dict[str, Any]) -> bool:
    if entry.get("schemaType") == "ModelInvocationLog" or entry.get("object") == "response":
        return True
    if not (history := next((entry[key] for key in (*_HISTORY_KEYS, *_REQUEST_KEYS) if key in entry), None)):
        return False
    reply = next((entry[key] for key in (*_REPLY_KEYS, *_FLAT_REPLY_KEYS) if entry.get(key)), None)
    if isinstance(history, list) and not holds_messages_or_calls(reply):
        # Beside a whole conversation, a text under such a key may be a mere label.
        return bool(reply) and _is_awaited(entry, history[-1])
    return True


def _is_awaited(entry: dict[str, Any], last_message: object) -> bool:
    """Whether its reply has words, and comes after the customer's or after a result."""
    try:
        has_words = events_in(_bodies(entry, "")[1], "assistant", "")
        return bool(has_words) and not any(map(is_agents, events_of([last_message], "")[-1:]))
    except BadInput:
        return False  # The reader of whole conversations says what is wrong, and where.


def without_repeats(spans: list[Span]) -> list[Span]:
    """A log that is delivered at least once repeats lines. Ids show that, unless it uses any id twice."""
    firsts: dict[object, Span] = {}
    for span in spans:
        is_line = span.id is None and span.trace is None
        first = firsts.setdefault(str(span.reply_id) if is_line and span.reply_id else span, span)
        if first is not span and vars(replace(span, place=first.place)) != vars(first):
            return spans
    return list(firsts.values())


def spans_of(entry: dict[str, Any], place: str) -> list[Span]:
    request, reply = map(decoded, _bodies(entry, place))
    asked, answered = (each if isinstance(each, dict) else {} for each in (request, reply))
    sources = (entry, asked, answered)
    labels = labels_of(*sources)
    conversation = asked.get("conversation") or answered.get("conversation")
    if conversation:
        labels["session"] = str(conversation["id"] if isinstance(conversation, dict) else conversation)
    time = entry.get("timestamp") or answered.get("created_at") or answered.get("created")
    failed = bool(entry.get("errorCode") or entry.get("error") or answered.get("error"))
    name = str(entry.get("modelId") or asked.get("model") or asked.get("modelId") or "")
    span = Span(place, "model", name, start=seconds(time, place), failed=failed, labels=labels)
    span.input, span.output = request, reply
    return [span]


def _bodies(entry: dict[str, Any], place: str) -> tuple[object, object]:
    if isinstance(entry.get("input"), dict) and entry.keys() & {"schemaType", "modelId"}:
        return _bedrock_body(entry, "input", place), _bedrock_body(entry, "output", place)
    reply_key = next((key for key in (*_REPLY_KEYS, *_FLAT_REPLY_KEYS) if entry.get(key) is not None), "")
    reply = entry.get(reply_key)
    if reply_key in _FLAT_REPLY_KEYS or isinstance(reply, list):
        reply = {"id": entry.get("id"), reply_key if reply_key in _FLAT_REPLY_KEYS else "output": reply}
    if isinstance(reply, dict):
        reply = {key: entry[key] for key in WORDS_KEYS if isinstance(entry.get(key), str)} | reply
    request_key = next((key for key in _REQUEST_KEYS if key in entry), None)
    if request_key is None or entry.keys() & _HISTORY_KEYS:
        return {key: value for key, value in entry.items() if key != reply_key}, reply
    refuse_unread(entry, {request_key, reply_key}, place)
    return entry[request_key], reply


def _bedrock_body(entry: dict[str, Any], side: str, place: str) -> object:
    fields = entry.get(side) or {}
    if path := fields.get(f"{side}BodyS3Path"):
        raise BadInput(f"{place}: its {side} is kept apart, at {path}. Put that JSON under {side}BodyJson.")
    return fields.get(f"{side}BodyJson")
