"""From messages of any format to events. Each part goes to the first format that knows it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from statewitness.agents.logs import (
    ai_sdk,
    anthropic,
    bedrock,
    gemini,
    langchain,
    openai_chat,
    openai_responses,
    otel_messages,
)
from statewitness.agents.logs.turns import Call, Event, Instructions, Piece, Result, Said
from statewitness.agents.logs.unread import (
    CALL_AS_TEXT,
    CALLS_KEY,
    WORDS_KEYS,
    calls_in,
    holds_calls,
    holds_messages_or_calls,
    is_call,
    is_structured,
)
from statewitness_sandbox.errors import BadInput

# Gemini comes before OpenAI, since it marks a thought with a flag beside plain text.
_FORMATS = (gemini, openai_chat, anthropic, bedrock, ai_sdk, otel_messages, openai_responses)
_READ_KEYS = {
    "system": {"content"},
    "developer": {"content"},
    "user": {"content", "tool_calls"},
    "assistant": {"content", "refusal", "tool_calls", "function_call"},
    "tool": {"content", "tool_call_id", "error", "is_error"},
    "function": {"content", "error"},
}
_OTHER_ROLES = {"model": "assistant", "ai": "assistant", "human": "user"}
# `raw_data` is the provider's reply, from which the message was made. Its calls are compared separately.
_HARMLESS_KEYS = {
    *("role", "id", "name", "requestor", "timestamp", "usage", "raw_data", "errors", "finish_reason"),
    *("reasoning", "reasoning_content", "reasoning_details", "thinking_blocks"),
    *("annotations", "logprobs", "cache_control"),
}
_METADATA_KEYS = {
    *("metadata", "provider_specific_fields", "providerOptions", "providerMetadata"),
    *("status", "model", "stop_reason", "createdAt", "phase", "usage_metadata"),
    *("container", "context_management", "stop_details", "experimental_attachments"),
}
_REASONING_PARTS = ("thinking", "redacted_thinking", "reasoning", "reasoning_content")
_ATTACHMENT_PARTS = {
    *("image_url", "input_image", "image", "input_audio", "audio", "video", "file", "input_file", "document"),
    *("blob", "uri", "inlineData", "inline_data", "fileData", "file_data"),
}
_PROVIDER_TOOL = re.compile(r"server_tool|_call$|_tool_result$|executable_?code", re.IGNORECASE)
_RESULT_AS_TEXT = re.compile(r"\s*(API output:|Observation:|<tool_response>|<function_results>)")
_WHERE_CALLS_GO = "Calls are read from an assistant's tool_calls, or from a part of its content."


def is_message(value: object) -> bool:
    return langchain.is_message(value) or (
        isinstance(value, dict) and ("role" in value or "parts" in value or _is_item(value))
    )


def events_of(messages: Sequence[object], place: str, *, is_tau: bool = False) -> list[Event]:
    events: list[Event] = []
    for index, message in enumerate(messages):
        at = f"{place}[{index}]"
        if isinstance(message, dict) and _is_item(message):
            found = _assistant_events(_pieces(message, "assistant", at), at)
            # The Responses API lists the words that came with a call as an item before it.
            match events[-1:], found[:1]:
                case [Said("agent", text)], [Call()]:
                    events[-1] = Said("aside", text)
            events += found
        else:
            events += _message_events(_as_chat(message, at), at, is_tau)
    return events


def _is_item(fields: dict[str, Any]) -> bool:
    """An item of the Responses API, or a block of a reply that was logged without its message."""
    is_typed = isinstance(fields.get("type"), str) or "toolCallId" in fields
    return "role" not in fields and is_typed and not langchain.is_message(fields)


def _as_chat(message: Any, at: str) -> dict[str, Any]:
    if langchain.is_message(message):
        message = langchain.as_chat(message, at)
    if not isinstance(message, dict):
        raise BadInput(f"{at}: expected a message, with a role and content.")
    chat = dict(ai_sdk.as_chat(message))
    if isinstance(chat.get("parts"), list) and (chat["parts"] or not chat.get("content")):
        texts = [str(part.get("text") or "") for part in chat["parts"] if isinstance(part, dict)]
        if chat.get("content") and not _is_repeated(chat["content"], texts):
            raise BadInput(f"{at}: its 'content' and its 'parts' differ. One of them would be overlooked.")
        # Gemini lets a user's content go without a role.
        chat |= {"content": chat.pop("parts"), "role": chat.get("role") or "user"}
    role = _OTHER_ROLES.get(str(chat.get("role")), str(chat.get("role")))
    if role not in _READ_KEYS:
        raise BadInput(f"{at}.role: expected one of {', '.join(_READ_KEYS)}.")
    return chat | {"role": role}


def _is_repeated(content: object, texts: list[str]) -> bool:
    for text in texts:
        content = str(content).replace(text, "", 1)
    return not str(content).strip()


def _message_events(message: dict[str, Any], at: str, is_tau: bool) -> list[Event]:
    role, content = message["role"], message.get("content")
    _refuse_unread_keys(message, at)
    calls = openai_chat.listed_calls(message, at)
    if not is_tau:
        _refuse_dropped_calls(message.get("raw_data"), calls, at)
    if role in ("system", "developer"):
        return [Instructions(str(content))]
    if role in ("tool", "function") and not _has_result_parts(content):
        failed = bool(message.get("error") or message.get("is_error"))
        return [
            Result(at, message.get("tool_call_id"), content, failed, message.get("name"), message.get("id"))
        ]
    pieces = _pieces(content, role, at)
    if role == "assistant":
        if refusal := _pieces(message.get("refusal") or None, role, at):
            pieces += ["\n\n", *refusal] if any(pieces) else refusal
        in_parts = [each for each in pieces if isinstance(each, Call)]
        repeated = [(each.id, each.signature) for each in in_parts]
        return _assistant_events([*pieces, *(c for c in calls if (c.id, c.signature) not in repeated)], at)
    text = "".join(each for each in pieces if isinstance(each, str))
    if any(isinstance(each, Call) for each in pieces) or (role != "user" and text):
        raise BadInput(f"{at}: a message of the role {role} cannot hold these parts. {_WHERE_CALLS_GO}")
    if _RESULT_AS_TEXT.match(text):
        raise BadInput(f"{at}: this is the result of a call written as text. {_WHERE_CALLS_GO}")
    events: list[Event] = [each for each in pieces if isinstance(each, Result)]
    events += [replace(call, by_customer=True) for call in calls]
    # τ passes a message that has calls to its environment, and never to the agent.
    if role == "user" and (not events or (text.strip() and not is_tau)):
        events.append(Said("customer", text))
    return events


def _assistant_events(pieces: Sequence[Piece], at: str) -> list[Event]:
    """Words that were sent with a call are an aside. Those that follow a result are a new message."""
    events: list[Event] = []
    text, calls = "", []
    for piece in (*pieces, None):
        if isinstance(piece, str):
            text += piece
        elif isinstance(piece, Call):
            calls.append(piece)
        else:
            if CALL_AS_TEXT.search(text) or holds_calls(text):
                raise BadInput(f"{at}: its content holds a call written as text. {_WHERE_CALLS_GO}")
            if text.strip():
                events.append(Said("aside" if calls else "agent", text))
            events += [*calls, piece] if piece else calls
            text, calls = "", []
    return events


def _has_result_parts(content: object) -> bool:
    """Otherwise the content of a tool's message is the result itself."""
    keys = {"toolResult", "functionResponse", "function_response"}
    kinds = ("tool_result", "tool-result", "tool-error", "tool_call_response", "tool-approval-response")
    return isinstance(content, list) and any(
        isinstance(part, dict) and (part.get("type") in kinds or part.keys() & keys) for part in content
    )


def _pieces(content: object, role: str, at: str) -> list[Piece]:
    parts = [] if content is None else content if isinstance(content, list) else [content]
    return [piece for part in parts for piece in _read_part(part, role, at)]


def _read_part(part: object, role: str, at: str) -> Iterator[Piece]:
    if isinstance(part, str | int | float):
        yield str(part)
        return
    fields = (
        {key: value for key, value in part.items() if value is not None} if isinstance(part, dict) else {}
    )
    for each in _FORMATS:
        if (pieces := each.read_part(fields, at)) is not None:
            yield from pieces
            return
    kinds = {str(fields["type"])} if "type" in fields else set(fields)
    if kinds.intersection(_REASONING_PARTS if role == "assistant" else _ATTACHMENT_PARTS):
        return
    described = f"of the type {fields['type']!r}" if "type" in fields else f"with the keys {list(fields)}"
    if any(map(_PROVIDER_TOOL.search, kinds)):
        raise BadInput(
            f"{at}: a part {described} is of a tool that the provider ran, and cannot be replayed."
        )
    raise BadInput(f"{at}: a part {described} cannot be read, and may hold words or calls.")


def _refuse_dropped_calls(raw_data: object, calls: list[Call], at: str) -> None:
    kept = [call.signature for call in calls]
    for call in calls_in(raw_data):
        if call.signature not in kept:
            raise BadInput(f"{at}: 'raw_data' holds a call of {call.tool!r} that the message lacks.")
        kept.remove(call.signature)


def _refuse_unread_keys(message: dict[str, Any], at: str) -> None:
    """Numbers and flags hold no words or calls. Nor does a label beside the content, such as `model`."""
    read = _READ_KEYS[message["role"]]
    has_body = any(message.get(key) for key in read - {"tool_call_id"})
    unknown = {key: value for key, value in message.items() if key not in read and key not in _HARMLESS_KEYS}
    if is_call({key: value for key, value in unknown.items() if value is not None}):
        raise BadInput(f"{at}: the keys {list(unknown)} hold a call. {_WHERE_CALLS_GO}")
    for key, value in unknown.items():
        if not value or isinstance(value, int | float) or (key, value) == ("type", "message"):
            continue
        if key in _METADATA_KEYS:
            unread = holds_messages_or_calls(value)
        else:
            is_words = not has_body or (key.lower() in WORDS_KEYS and value != message.get("content"))
            unread = is_structured(value) or is_words or bool(CALLS_KEY.search(key))
        if unread:
            raise BadInput(f"{at}: unknown key {key!r}, which may hold words or calls. {_WHERE_CALLS_GO}")
