"""LangChain's messages, in the forms that LangSmith, Langfuse and `messages_to_dict` keep."""

from typing import Any

from statewitness.agents.logs.unread import refuse_unread
from statewitness_sandbox.errors import BadInput

_ROLES = {"human": "user", "ai": "assistant", "system": "system", "tool": "tool", "function": "function"}
_READ_KEYS = ("additional_kwargs", "invalid_tool_calls", "tool_call_chunks")
_HARMLESS_KEYS = ("type", "response_metadata", "usage_metadata", "artifact")


def is_message(value: object) -> bool:
    match value:
        case ["user" | "human" | "assistant" | "ai" | "system", str()]:
            return True
        case {"lc": _, "id": [*_, str(name)], "kwargs": dict()}:
            return "Message" in name
        case {"type": str(kind), **rest} if "content" in rest or "data" in rest:
            return _role(kind) is not None or "additional_kwargs" in rest
    return isinstance(value, dict) and "role" in value and "additional_kwargs" in value


def as_chat(message: Any, at: str) -> dict[str, Any]:
    match message:
        case [role, content]:
            return {"role": _role(role) or role, "content": content}
        case {"lc": _, "id": [*_, kind], "kwargs": fields} | {"type": kind, "data": dict(fields)}:
            pass
        case _:
            kind, fields = message.get("type", ""), message
    extra = fields.get("additional_kwargs") or {}
    if extra.get("tool_outputs"):
        raise BadInput(f"{at}: 'tool_outputs' holds calls that the provider ran, which cannot be replayed.")
    refuse_unread(extra, {"tool_calls", "function_call"}, at)
    chat = {key: value for key, value in fields.items() if key not in (*_READ_KEYS, *_HARMLESS_KEYS)}
    chat |= {key: extra[key] for key in ("refusal", "function_call", "tool_call_id") if extra.get(key)}
    chat["role"] = fields.get("role") or _role(kind)
    if chat["role"] == "tool":
        return chat | {"is_error": fields.get("status") == "error"}
    # A call is listed as LangChain parsed it, and again as the provider sent it.
    calls = [*(fields.get("tool_calls") or ())]
    for call in (*(fields.get("invalid_tool_calls") or ()), *(extra.get("tool_calls") or ())):
        if call.get("id") not in [each.get("id") for each in calls]:
            calls.append({key: value for key, value in call.items() if key != "error"})
    ids = [call["id"] for call in calls if call.get("id")]
    if isinstance(chat.get("content"), list):
        chat["content"] = [part for part in chat["content"] if _call_id(part) not in ids]
    return chat | {"tool_calls": calls}


def _role(kind: str) -> str | None:
    """Of `ai`, `AIMessage` or `AIMessageChunk`."""
    return _ROLES.get(kind.removesuffix("Chunk").removesuffix("Message").lower())


def _call_id(part: object) -> object:
    return part.get("call_id", part.get("id")) if isinstance(part, dict) else None
