"""OpenAI's Responses API, without state on the server: each request carries the whole conversation."""

from collections.abc import Iterator, Sequence
from typing import Any

from statewitness.core.chat import text_of
from statewitness.models.api import COMMENTARY, NATIVE, Api, Completion, Json, openai_tokens, tool_call


def _request(messages: Sequence[Json], tools: Sequence[Json]) -> Json:
    # Strict is the default here, and would make every optional parameter required.
    functions = [{"type": "function", **tool["function"], "strict": False} for tool in tools]
    items = [item for message in messages for item in _items(message)]
    return {"input": items} | ({"tools": functions} if tools else {})


def _items(message: Json) -> Iterator[Json]:
    text = text_of(message.get("content"))
    if message["role"] == "tool":
        yield {"type": "function_call_output", "call_id": message["tool_call_id"], "output": text}
    elif message["role"] != "assistant":
        yield {"role": message["role"], "content": text}
    else:
        calls = (
            {"type": "function_call", "call_id": call["id"], **call["function"]}
            for call in message.get("tool_calls") or []
        )
        said = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}
        for item in message.get(NATIVE) or ([said] if text else []):
            yield item | next(calls) if item.get("type") == "function_call" else item
        yield from calls


def _read(body: Any) -> Completion:
    if body.get("status") in ("failed", "cancelled", "queued", "in_progress"):
        raise LookupError
    items = [dict(item.items()) for item in body["output"]]
    calls = [
        tool_call(item.get("call_id"), item.get("name"), item.get("arguments"))
        for item in items
        if item.get("type") == "function_call"
    ]
    said = [item for item in items if item.get("type") == "message"]
    text = "\n\n".join(_words(item.get("content")) for item in said if item.get("phase") != COMMENTARY)
    aside = "\n\n".join(_words(item.get("content")) for item in said if item.get("phase") == COMMENTARY)
    finish = "tool_calls" if calls else COMMENTARY if aside and not text else "stop"
    if body.get("status") == "incomplete":
        reason = (body.get("incomplete_details") or {}).get("reason")
        finish = "content_filter" if reason == "content_filter" else "length"
    tokens = openai_tokens(body.get("usage"), "input_tokens", "output_tokens")
    message = {"role": "assistant", "content": text, "aside": aside, NATIVE: items}
    return Completion(message, calls, finish, tokens)


def _words(content: object) -> str:
    if isinstance(content, list):
        content = [part.get("refusal") or part for part in content]
    return text_of(content)


RESPONSES = Api(
    "/responses",
    _request,
    _read,
    defaults={"store": False, "include": ["reasoning.encrypted_content"]},
    renamed={"max_tokens": "max_output_tokens", "max_completion_tokens": "max_output_tokens"},
)
