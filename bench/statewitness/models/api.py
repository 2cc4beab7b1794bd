"""What each provider's API is translated to and from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]

REASONING = ("reasoning_content", "reasoning", "reasoning_details")
NATIVE = "native"
"""In an assistant's message: the reply as its own API gave it, signed reasoning included."""
ECHOED = (*REASONING, "extra_content", NATIVE)
"""What must go back to the server with the message that had it."""


@dataclass(frozen=True)
class Tokens:
    """None is unknown. `input` includes the two kinds of cached tokens, and `output` any reasoning."""

    input: int | None
    output: int | None
    cached: int = 0
    cache_written: int = 0


@dataclass(frozen=True)
class Completion:
    """In the form of Chat Completions."""

    message: Json
    calls: list[Json]
    finish_reason: object
    tokens: Tokens


@dataclass(frozen=True)
class Api:
    path: str
    request: Callable[[Sequence[Json], Sequence[Json]], Json]
    read: Callable[[Any], Completion]
    """Raises `LookupError`, `TypeError`, `ValueError` or `AttributeError` for what is no completion."""
    defaults: Mapping[str, object] = field(default_factory=dict)
    renamed: Mapping[str, str] = field(default_factory=dict)
    """Parameters that this API spells differently."""


def count(usage: object, *path: str) -> int | None:
    for key in path:
        usage = usage.get(key) if isinstance(usage, dict) else None
    return int(usage) if isinstance(usage, int | float) and usage >= 0 else None


def openai_tokens(usage: object, taken: str, given: str) -> Tokens:
    read, written, total = (count(usage, name) for name in (taken, given, "total_tokens"))
    if not read:  # no prompt is empty: a server that says so does not count
        return Tokens(None, written or None)
    if total is not None and total > read:
        # Some servers leave thinking out of the completion's count, but not out of the total.
        written = max(written or 0, total - read)
    cached = count(usage, f"{taken}_details", "cached_tokens") or count(usage, "prompt_cache_hit_tokens")
    return Tokens(read, written, min(cached or 0, read))


def tool_call(call_id: object, name: object, arguments: object) -> Json:
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}
