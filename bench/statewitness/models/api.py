"""The types that the transport and the code for each provider's API share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]

REASONING = ("reasoning_content", "reasoning", "reasoning_details")
NATIVE = "native"
"""The key of an assistant message that holds the reply in its API's own format, with signed reasoning."""
ECHOED = (*REASONING, "extra_content", NATIVE)
"""The keys of an assistant message that must be sent back to the server in later requests."""
IS_ERROR = "is_error"
"""The key of a tool message whose call failed, for the APIs that take it."""
COMMENTARY = "commentary"
"""The finish reason of a reply that only remarks on the model's work, and so does not end its turn."""


@dataclass(frozen=True)
class HttpReply:
    status: int | None
    """None if no complete reply arrived. `text` then says why."""
    text: str
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Tokens:
    """None means unknown. `input` includes `cached` and `cache_written`; `output` includes reasoning."""

    input: int | None
    output: int | None
    cached: int = 0
    cache_written: int = 0
    cache_written_for_an_hour: int = 0
    """The part of `cache_written` that is kept longer, at a higher price."""


@dataclass(frozen=True)
class Completion:
    """A model's reply in the Chat Completions format."""

    message: Json
    calls: list[Json]
    finish_reason: object
    tokens: Tokens
    capped_thinking: bool = False
    """True if the model was thinking, and reached the request's cap on tokens."""


@dataclass(frozen=True)
class Api:
    path: str
    request: Callable[[Sequence[Json], Sequence[Json]], Json]
    read: Callable[[Any], Completion]
    """Raises `LookupError`, `TypeError`, `ValueError` or `AttributeError` if given no completion."""
    defaults: Mapping[str, object] = field(default_factory=dict)
    renamed: Mapping[str, str] = field(default_factory=dict)
    """Parameters that this API spells differently."""
    ask_to_cache: Callable[[Json], Json] | None = None
    """None if its providers cache without being asked."""
    cached_price: float = 1
    """Of a cached token, as a share of the price of input. 1 where that differs from model to model."""


def count(usage: object, *path: str) -> int | None:
    for key in path:
        usage = usage.get(key) if isinstance(usage, dict) else None
    return int(usage) if isinstance(usage, int | float) and usage >= 0 else None


def openai_tokens(usage: object, input_key: str, output_key: str) -> Tokens:
    read, written, total = (count(usage, name) for name in (input_key, output_key, "total_tokens"))
    if not read:  # no prompt is empty, so 0 means that the server does not count tokens
        return Tokens(None, written or None)
    if total is not None and total > read:
        # Some servers leave thinking out of the completion's count, but not out of the total.
        written = max(written or 0, total - read)
    cached = count(usage, f"{input_key}_details", "cached_tokens") or count(usage, "prompt_cache_hit_tokens")
    cached = min(cached or 0, read)
    cache_written = count(usage, f"{input_key}_details", "cache_write_tokens") or 0
    return Tokens(read, written, cached, min(cache_written, read - cached))


def tool_call(call_id: object, name: object, arguments: object) -> Json:
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}
