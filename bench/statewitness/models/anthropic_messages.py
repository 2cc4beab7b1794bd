"""Anthropic's Messages API."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from statewitness.core.chat import decoded, text_of
from statewitness.models.api import IS_ERROR, NATIVE, Api, Completion, Json, Tokens, count, tool_call
from statewitness.models.cache_breakpoints import with_breakpoints

_FINISH = {
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "refusal": "content_filter",
    "schema_enforcement_failed": "schema_enforcement_failed",
    "tool_use": "tool_calls",
}
_PLACEHOLDER = {"type": "text", "text": "(no message)"}  # the API refuses an empty turn


def _request(messages: Sequence[Json], tools: Sequence[Json]) -> Json:
    system = "\n\n".join(text_of(each["content"]) for each in messages if each["role"] == "system")
    turns: list[Json] = [{"role": "user", "content": []}]
    for message in messages:
        if message["role"] != "system":
            role = "assistant" if message["role"] == "assistant" else "user"
            if role != turns[-1]["role"]:
                turns.append({"role": role, "content": []})
            turns[-1]["content"] += _blocks(message)
    request: Json = {"messages": [turn | {"content": turn["content"] or [_PLACEHOLDER]} for turn in turns]}
    if tools:
        request["tools"] = [
            {
                "name": each["name"],
                "description": each.get("description", ""),
                "input_schema": each["parameters"],
            }
            for each in (tool["function"] for tool in tools)
        ]
    return request | ({"system": system} if system else {})


def _blocks(message: Json) -> Iterator[Json]:
    text = text_of(message.get("content"))
    if message["role"] == "tool":
        result = {"type": "tool_result", "tool_use_id": message["tool_call_id"], "content": text}
        yield result | ({"is_error": True} if message.get(IS_ERROR) else {})
        return
    calls = (
        {
            "type": "tool_use",
            "id": call["id"],
            "name": function["name"],
            "input": decoded(function["arguments"]),
        }
        for call in message.get("tool_calls") or []
        for function in [call["function"]]
    )
    for block in message.get(NATIVE) or [{"type": "text", "text": text}]:
        if block.get("type") == "tool_use":
            yield block | next(calls)
        elif block.get("type") != "text" or text_of(block.get("text")).strip():
            yield block
    yield from calls


def _read(body: Any) -> Completion:
    blocks = [dict(block.items()) for block in body["content"]]
    finish = _FINISH.get(str(body.get("stop_reason")), "stop")
    calls = [
        tool_call(block.get("id"), block.get("name"), _as_text(block.get("input")))
        for block in blocks
        if block.get("type") == "tool_use"
    ]
    text = text_of([block for block in blocks if block.get("type") == "text"])
    usage = body.get("usage")
    cached, written = (count(usage, f"cache_{kind}_input_tokens") or 0 for kind in ("read", "creation"))
    uncached = count(usage, "input_tokens")
    total_input = None if uncached is None else (uncached + cached + written or None)
    for_an_hour = min(count(usage, "cache_creation", "ephemeral_1h_input_tokens") or 0, written)
    tokens = Tokens(total_input, count(usage, "output_tokens"), cached, written, for_an_hour)
    thought = any(block.get("type") in ("thinking", "redacted_thinking") for block in blocks)
    capped = thought and body.get("stop_reason") == "max_tokens"
    return Completion({"role": "assistant", "content": text, NATIVE: blocks}, calls, finish, tokens, capped)


def _as_text(arguments: object) -> object:
    return json.dumps(arguments) if isinstance(arguments, dict) else arguments


MESSAGES = Api(
    "/v1/messages",
    _request,
    _read,
    defaults={"max_tokens": 8192},  # the API requires it
    renamed={"max_completion_tokens": "max_tokens", "max_output_tokens": "max_tokens"},
    ask_to_cache=with_breakpoints,
    cached_price=0.1,
)
