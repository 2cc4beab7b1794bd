"""From messages in OpenAI's chat format to turns. What may hold words or calls is read or refused."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from statewitness.core.chat import decoded
from statewitness_sandbox.errors import BadInput

ONLY_CHAT_FORMAT = (
    "Only OpenAI's chat format is read: words under content, calls under an assistant's tool_calls, "
    "and each result in a message of the role tool."
)

_READ_KEYS = {
    "system": {"content"},
    "developer": {"content"},
    "user": {"content", "tool_calls"},
    "assistant": {"content", "refusal", "tool_calls", "function_call"},
    "tool": {"content", "tool_call_id", "error", "is_error"},
    "function": {"content", "error"},
}
# `raw_data` is the provider's reply, from which the message was made. Its calls are compared separately.
_HARMLESS_KEYS = {
    *("role", "id", "name", "requestor", "timestamp", "usage", "raw_data", "errors", "finish_reason"),
    *("reasoning", "reasoning_content", "reasoning_details", "thinking_blocks"),
    *("annotations", "logprobs", "cache_control"),
}
_METADATA_KEYS = {"metadata", "provider_specific_fields"}
_OTHER_WORDS_KEYS = ("text", "message", "body", "reply", "response", "output", "output_text", "answer")
_ARGUMENT_KEYS = ("arguments", "args", "input", "parameters")
_ANY_NAME_KEYS = ("name", "tool", "tool_name", "toolName", "function_name", "action")
_ANY_ARGUMENT_KEYS = (*_ARGUMENT_KEYS, "kwargs", "tool_input", "toolInput", "tool_args", "action_input")
_OTHER_CALL_KEYS = {"name", "id", "type", "index", "requestor", "extra_content", *_METADATA_KEYS}
_TEXT_PARTS = ("text", "input_text", "output_text", "refusal")
_REASONING_PARTS = ("thinking", "redacted_thinking", "reasoning")
_ATTACHMENT_PARTS = ("image_url", "input_image", "image", "input_audio", "file", "input_file")
_CALLS_KEY = re.compile(r"(tool|function)_?(call|use|invocation|result)s?$", re.IGNORECASE)
_CALL_TYPE = re.compile(r"(tool|function)[_-]?(call|use|invocation)$", re.IGNORECASE)
_CALL_AS_TEXT = re.compile(
    r"<(?:tool_call|tool_use|function_call)s?>\s*([{\[<].*?)(?=</(?:tool|function)_|\Z)", re.DOTALL
)
_RESULT_AS_TEXT = re.compile(r"\s*(API output:|Observation:|<tool_response>|<function_results>)")
_OUTAGE = re.compile(
    r"\Aunavailable\Z|service unavailable|\b(error|http|status|code)\W{1,3}503\b", re.IGNORECASE
)


@dataclass(frozen=True)
class Said:
    speaker: Literal["agent", "customer", "aside"]
    text: str


@dataclass
class Called:
    tool: str
    arguments: object
    result: str | None = None
    failed: bool = False
    by_customer: bool = False

    @property
    def error(self) -> str | None:
        """What the recorded result says went wrong. None if it succeeded, or was not recorded."""
        result = decoded(self.result)
        if isinstance(result, dict) and result.get("error"):
            return str(result["error"])
        says_so = isinstance(result, str) and result.lower().startswith("error")
        return self.result or "error" if says_so or self.failed else None

    @property
    def met_outage(self) -> bool:
        return bool(_OUTAGE.search(self.error or ""))


_Unanswered = list[tuple[object, Called]]
"""Calls that have no result yet, with their ids. Those of the latest message come first."""


def turns_of(messages: list[dict[str, Any]], place: str, *, is_tau: bool) -> list[Said | Called]:
    turns: list[Said | Called] = []
    unanswered: _Unanswered = []
    for index, message in enumerate(messages):
        at, role = f"{place}: messages[{index}]", message.get("role")
        if not isinstance(role, str) or role not in _READ_KEYS:
            raise BadInput(f"{at}.role: expected one of {', '.join(_READ_KEYS)}. {ONLY_CHAT_FORMAT}")
        _refuse_unread_keys(message, at)
        calls = _calls(message, at)
        if not is_tau:
            _refuse_dropped_calls(message.get("raw_data"), [called for _, called in calls], at)
        if role in ("tool", "function"):
            called = _pop_answered(message, unanswered, at)
            called.result = _result(message.get("content"), at)
            called.failed = bool(message.get("error") or message.get("is_error"))
            continue
        text = _text(message.get("content"), role, at)
        if role == "assistant":
            if _CALL_AS_TEXT.search(text) or holds_calls(text):
                raise BadInput(f"{at}: its content holds a call written as text. {ONLY_CHAT_FORMAT}")
            text = "\n\n".join(filter(None, [text, _text(message.get("refusal"), role, at)]))
            if text.strip():
                turns.append(Said("aside" if calls else "agent", text))
            turns += [called for _, called in calls]
            unanswered[:0] = calls
        elif role == "user":
            if _RESULT_AS_TEXT.match(text):
                raise BadInput(f"{at}: this is the result of a call written as text. {ONLY_CHAT_FORMAT}")
            for _, called in calls:
                called.by_customer = True
            turns += [called for _, called in calls]
            unanswered[:0] = calls
            # τ passes a message that has calls to its environment, and never to the agent.
            if not calls or (text.strip() and not is_tau):
                turns.append(Said("customer", text))
    return turns


def holds_messages_or_calls(value: object) -> bool:
    """Whether anything in it, at any depth and even as JSON in a string, has the shape of either."""
    return any(
        ("role" in each and each.keys() & {"content", "parts"}) or _is_call(each) or _lists_calls(each)
        for each in _objects(value)
    )


def holds_calls(value: object) -> bool:
    """Definitions of tools do not count."""
    return any(_is_call(each) or _lists_calls(each) for each in _objects(value) if not _is_definition(each))


def _objects(value: object) -> Iterator[dict[str, Any]]:
    """Every object in it, except those inside a call or a definition."""
    pending = [value]
    while pending:
        value = decoded(pending.pop())
        if isinstance(value, str):
            pending += _CALL_AS_TEXT.findall(value)
        elif isinstance(value, list):
            pending += value
        elif isinstance(value, dict):
            yield value
            if not _is_call(value):
                pending += [each for key, each in value.items() if not _is_schema(key, each)]


def _is_call(fields: dict[str, Any]) -> bool:
    if fields.keys() & _ANY_NAME_KEYS and fields.keys() & _ANY_ARGUMENT_KEYS:
        return True
    return bool(_CALL_TYPE.search(str(fields.get("type"))))


def _lists_calls(fields: dict[str, Any]) -> bool:
    return any(_CALLS_KEY.search(key) and _is_structured(each) for key, each in fields.items())


def _is_schema(key: str, value: object) -> bool:
    return key.lower().endswith("schema") and isinstance(value, dict)


def _is_definition(fields: dict[str, Any]) -> bool:
    has_result = fields.keys() & {"result", "output", "response", "observation"}
    only_parameters = fields.keys() & _ANY_ARGUMENT_KEYS == {"parameters"}
    return not has_result and (only_parameters or "description" in fields)


def _refuse_dropped_calls(raw_data: object, calls: list[Called], at: str) -> None:
    kept = [(call.tool, decoded(call.arguments) or {}) for call in calls]
    for fields in _objects(raw_data):
        if _is_call(fields) and not _is_definition(fields):
            name = next((fields[key] for key in _ANY_NAME_KEYS if key in fields), None)
            arguments = next((fields[key] for key in _ANY_ARGUMENT_KEYS if fields.get(key)), None)
            if (call := (name, decoded(arguments) or {})) not in kept:
                raise BadInput(f"{at}: 'raw_data' holds a call of {name!r} that the message lacks.")
            kept.remove(call)


def _is_structured(value: object) -> bool:
    return isinstance(value := decoded(value), list | dict) and bool(value)


def _refuse_unread_keys(message: dict[str, Any], at: str) -> None:
    """Numbers and flags hold no words or calls. Nor does a label beside the content, such as `model`."""
    read = _READ_KEYS[message["role"]]
    has_body = any(message.get(key) for key in read - {"tool_call_id"})
    unknown = {key: value for key, value in message.items() if key not in read | _HARMLESS_KEYS}
    if _is_call({key: value for key, value in unknown.items() if value is not None}):
        raise BadInput(f"{at}: the keys {list(unknown)} hold a call. {ONLY_CHAT_FORMAT}")
    for key, value in unknown.items():
        if not value or isinstance(value, int | float):
            continue
        if key in _METADATA_KEYS:
            unread = holds_messages_or_calls(value)
        else:
            is_words = not has_body or (key.lower() in _OTHER_WORDS_KEYS and value != message.get("content"))
            unread = _is_structured(value) or is_words or bool(_CALLS_KEY.search(key))
        if unread:
            raise BadInput(f"{at}: unknown key {key!r}, which may hold words or calls. {ONLY_CHAT_FORMAT}")


def _text(content: object, role: str, at: str) -> str:
    parts = [] if content is None else content if isinstance(content, list) else [content]
    return "".join(_part_text(part, role, at) for part in parts)


def _part_text(part: object, role: str, at: str) -> str:
    if isinstance(part, str | int | float):
        return str(part)
    fields = part if isinstance(part, dict) else {}
    kind, text = fields.get("type", "text"), fields.get("text", fields.get("refusal"))
    if kind in _TEXT_PARTS and isinstance(text, str) and not holds_messages_or_calls(fields | {"text": ""}):
        return text
    if kind in (_REASONING_PARTS if role == "assistant" else _ATTACHMENT_PARTS):
        return ""
    described = f"of the type {kind!r}" if kind not in _TEXT_PARTS else f"with the keys {list(fields)}"
    raise BadInput(f"{at}: a part {described} cannot be read. {ONLY_CHAT_FORMAT}")


def _result(content: object, at: str) -> str | None:
    """A list is the result itself, unless it is a list of parts."""
    if content is None or isinstance(content, str):
        return content
    items = content if isinstance(content, list) else []
    kinds = [str(item.get("type")) for item in items if isinstance(item, dict)]
    is_parts = any(kind in _TEXT_PARTS or kind.startswith(("tool_", "tool-")) for kind in kinds)
    return _text(content, "tool", at) if is_parts else json.dumps(content)


def _calls(message: dict[str, Any], at: str) -> _Unanswered:
    listed = message.get("tool_calls") or []
    if not isinstance(listed, list):
        raise BadInput(f"{at}.tool_calls: expected a list.")
    calls = [_call(each, f"{at}.tool_calls[{index}]") for index, each in enumerate(listed)]
    if message.get("function_call"):
        call_id, called = _call(message["function_call"], f"{at}.function_call")
        # Some servers repeat a call under the older key.
        if called not in [each for _, each in calls]:
            calls.append((call_id, called))
    return calls


def _call(call: object, at: str) -> tuple[object, Called]:
    fields = (
        {key: value for key, value in call.items() if value is not None} if isinstance(call, dict) else {}
    )
    if isinstance(fields.get("function"), dict):
        function = fields.pop("function")
        fields |= {key: value for key, value in function.items() if value is not None}
    if not isinstance(fields.get("name"), str):
        raise BadInput(f"{at}: expected a call, with a name and arguments. {ONLY_CHAT_FORMAT}")
    key = next((key for key in _ARGUMENT_KEYS if fields.get(key)), _ARGUMENT_KEYS[0])
    if unread := [name for name, value in fields.items() if value and name not in {key, *_OTHER_CALL_KEYS}]:
        raise BadInput(f"{at}: unknown key {unread[0]!r}. A call has an id, a name and arguments.")
    return fields.get("id"), Called(fields["name"], fields.get(key))


def _pop_answered(message: dict[str, Any], unanswered: _Unanswered, at: str) -> Called:
    """Removes and returns the call that a result answers: by its id if both have one, else in order."""
    wanted, name = message.get("tool_call_id"), message.get("name")
    # τ²-bench has the call's id under `id`, where other programs have the message's own.
    same_id = [
        i for i, (call_id, _) in enumerate(unanswered) if call_id and call_id == (wanted or message.get("id"))
    ]
    in_order = [
        i
        for i, (call_id, called) in enumerate(unanswered)
        if not (wanted and call_id) and name in (None, "", called.tool)
    ]
    if not (found := same_id or in_order):
        raise BadInput(f"{at}: this result answers no call, so a call is missing from the log.")
    return unanswered.pop(found[0])[1]
