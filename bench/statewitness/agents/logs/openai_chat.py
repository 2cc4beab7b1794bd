"""OpenAI's chat format: its parts, and the calls that a message lists beside its content."""

from typing import Any

from statewitness.agents.logs.turns import Call, Piece, call_of
from statewitness.agents.logs.unread import ARGUMENT_KEYS, refuse_unread
from statewitness_sandbox.errors import BadInput

_OTHER_CALL_KEYS = {
    *("name", "id", "type", "index", "requestor", "extra_content", "metadata", "provider_specific_fields")
}


def read_part(part: dict[str, Any], at: str) -> list[Piece] | None:
    """Most other formats write text in the same way."""
    text = part.get("text", part.get("refusal"))
    if part.get("type", "text") in ("text", "input_text", "output_text", "refusal") and isinstance(text, str):
        refuse_unread(part, {"text", "refusal"}, at)
        return [text]
    return None


def listed_calls(message: dict[str, Any], at: str) -> list[Call]:
    listed = message.get("tool_calls") or []
    if not isinstance(listed, list):
        raise BadInput(f"{at}.tool_calls: expected a list.")
    calls = [_call(each, f"{at}.tool_calls[{index}]") for index, each in enumerate(listed)]
    if message.get("function_call"):
        call = _call(message["function_call"], f"{at}.function_call")
        # Some servers repeat a call under the older key.
        if call.signature not in [each.signature for each in calls]:
            calls.append(call)
    return calls


def _call(call: object, at: str) -> Call:
    fields = (
        {key: value for key, value in call.items() if value is not None} if isinstance(call, dict) else {}
    )
    if isinstance(fields.get("function"), dict):
        function = fields.pop("function")
        fields |= {key: value for key, value in function.items() if value is not None}
    key = next((key for key in ARGUMENT_KEYS if fields.get(key)), ARGUMENT_KEYS[0])
    found = call_of(fields.get("id"), fields.get("name"), fields.get(key), at)
    if unread := [name for name, value in fields.items() if value and name not in {key, *_OTHER_CALL_KEYS}]:
        raise BadInput(f"{at}: unknown key {unread[0]!r}. A call has an id, a name and arguments.")
    return found
