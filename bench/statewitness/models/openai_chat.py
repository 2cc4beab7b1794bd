"""OpenAI's Chat Completions, which most other servers speak too."""

from collections.abc import Sequence
from typing import Any

from statewitness.core.chat import text_of
from statewitness.models.api import IS_ERROR, Api, Completion, Json, openai_tokens

_PROVIDER_GAVE_UP = ("error", "aborted", "insufficient_system_resource")


def _request(messages: Sequence[Json], tools: Sequence[Json]) -> Json:
    sent = [{key: value for key, value in each.items() if key != IS_ERROR} for each in messages]
    return {"messages": sent} | ({"tools": list(tools)} if tools else {})


def _read(body: Any) -> Completion:
    choice = body["choices"][0]
    if choice.get("error") or choice.get("finish_reason") in _PROVIDER_GAVE_UP:
        raise LookupError
    filtered = choice.get("finish_reason") in ("content_filter", "refusal")
    message = dict(((choice.get("message") or {}) if filtered else choice["message"]).items())
    calls = [dict(call.items()) for call in message.pop("tool_calls", None) or []]
    message["content"] = text_of(message.get("content") or message.get("refusal"))
    tokens = openai_tokens(body.get("usage"), "prompt_tokens", "completion_tokens")
    return Completion(message, calls, choice.get("finish_reason"), tokens)


CHAT = Api("/chat/completions", _request, _read, renamed={"max_output_tokens": "max_completion_tokens"})
