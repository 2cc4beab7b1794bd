"""Logs that have a line for each request to a model, with its reply. Bedrock's invocation logs are one."""

from typing import Any

from statewitness.agents.logs.spans import Span, labels_in, seconds
from statewitness.agents.logs.unread import holds_messages_or_calls, refuse_unread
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
        awaits_reply = isinstance(history[-1], dict) and history[-1].get("role") in ("user", "tool")
        return isinstance(reply, str) and awaits_reply
    return True


def spans_of(entry: dict[str, Any], place: str) -> list[Span]:
    request, reply = map(decoded, _bodies(entry, place))
    asked, answered = (each if isinstance(each, dict) else {} for each in (request, reply))
    sources = (entry, asked, answered)
    labels = labels_in(
        *sources, *(each.get(key) for each in sources for key in ("metadata", "requestMetadata"))
    )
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
