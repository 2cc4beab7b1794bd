"""The parts of messages in OpenTelemetry's conventions for generative AI."""

from typing import Any

from statewitness.agents.logs.turns import Piece, Result, call_of
from statewitness.agents.logs.unread import refuse_unread
from statewitness_sandbox.errors import BadInput


def read_part(part: dict[str, Any], at: str) -> list[Piece] | None:
    kind = part.get("type")
    if kind == "text" and part.keys() == {"type"}:
        raise BadInput(f"{at}: its text was not captured. Turn on the capture of message content.")
    if kind == "text" and isinstance(part.get("content"), str) and "text" not in part:
        refuse_unread(part, {"content"}, at)
        return [part["content"]]
    # LangChain's own blocks differ only in saying `args`.
    if kind == "tool_call":
        return [call_of(part.get("id"), part.get("name"), part.get("arguments", part.get("args")), at)]
    # Pydantic AI says `result`, as the conventions' first examples did.
    if kind == "tool_call_response":
        return [Result(at, part.get("id"), part.get("response", part.get("result")), tool=part.get("name"))]
    return None
