"""The parts of Gemini's contents, as its REST API writes them and as its Python SDK does."""

from typing import Any

from pydantic.alias_generators import to_snake

from statewitness.agents.logs.turns import Piece, Result, call_of
from statewitness.agents.logs.unread import refuse_unread


def read_part(part: dict[str, Any], at: str) -> list[Piece] | None:
    if "type" in part:
        return None
    fields = {to_snake(key): value for key, value in part.items()}
    if isinstance(call := fields.get("function_call"), dict):
        refuse_unread(fields, {"function_call"}, at)
        return [fields.get("text", ""), call_of(call.get("id"), call.get("name"), call.get("args"), at)]
    if isinstance(result := fields.get("function_response"), dict):
        refuse_unread(fields, {"function_response"}, at)
        return [Result(at, result.get("id"), _unwrapped(result.get("response")), tool=result.get("name"))]
    is_thought = fields.get("thought") is True or fields.keys() == {"thought_signature"}
    return [] if is_thought else None


def _unwrapped(response: object) -> object:
    """A response must be an object, so the API's guide and its SDKs put the result under one key."""
    if isinstance(response, dict):
        for key in ("output", "result", "content"):
            if key in response and response.keys() <= ({key, "name"} if key == "content" else {key}):
                return response[key]
    return response
