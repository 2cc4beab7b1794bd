"""Ways to adapt a request that a server rejects, without changing what is being measured."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from statewitness.models.api import REASONING, Json
from statewitness.models.cache_breakpoints import without_breakpoints

_REFUSED = (
    r"unsupported|not (?:supported|permitted|allowed|support)|unrecogni[sz]ed|unknown (?:param|field|name)|"
    r"instead|only the default|only be set|deprecated|extra_forbidden"
)


@dataclass(frozen=True)
class Fix:
    subject: str
    """At most one fix is applied for each subject, so that two fixes cannot keep undoing each other."""
    patterns: tuple[str, ...]
    """The fix applies if the server's error matches all of these."""
    apply: Callable[[Json], Json]
    warning: str


def fix_for(error: str, body: Json) -> Fix | None:
    for fix in _FIXES:
        if all(re.search(each, error, re.IGNORECASE) for each in fix.patterns) and fix.apply(body) != body:
            return fix
    return None


def _drop(name: str, body: Json) -> Json:
    return {key: value for key, value in body.items() if key != name}


def _rename_cap(old: str, new: str) -> Fix:
    def rename(body: Json) -> Json:
        return {new if key == old else key: value for key, value in body.items()}

    return Fix("cap", (rf"\b{old}\b", _REFUSED), rename, f"refuses {old}, so {new} is sent")


def _drop_parameter(name: str, pattern: str) -> Fix:
    return Fix(name, (pattern, _REFUSED), partial(_drop, name), f"refuses {name}, which is no longer sent")


def _drop_from_messages(name: str) -> Fix:
    drop = partial(_each_message, partial(_drop, name))
    return Fix(name, (rf"\b{name}\b", _REFUSED), drop, f"refuses {name}, which is no longer sent back")


def _each_message(change: Callable[[Json], Json], body: Json) -> Json:
    return body | {"messages": [change(each) for each in body["messages"]]} if "messages" in body else body


def _no_null(message: Json) -> Json:
    return message | {"content": ""} if message.get("content") is None else message


def _short_ids(message: Json) -> Json:
    def short(call_id: str) -> str:
        fits = re.fullmatch("[a-zA-Z0-9]{9}", call_id)
        return call_id if fits else hashlib.sha256(call_id.encode()).hexdigest()[:9]

    if "tool_call_id" in message:
        return message | {"tool_call_id": short(message["tool_call_id"])}
    if calls := message.get("tool_calls"):
        return message | {"tool_calls": [call | {"id": short(call["id"])} for call in calls]}
    return message


NO_NULL_CONTENT = Fix(
    "content",
    (r"content.{0,40}(?:<nil>|null|NoneType)",),
    partial(_each_message, _no_null),
    "refuses null content, so empty text is sent",
)
_FIXES = [
    _rename_cap("max_tokens", "max_completion_tokens"),
    _rename_cap("max_completion_tokens", "max_tokens"),
    _drop_parameter("temperature", r"\btemperature\b"),
    _drop_parameter("include", r"\binclude\b|encrypted.content"),
    *map(_drop_from_messages, (*REASONING, "extra_content")),
    Fix(
        "ids",
        (r"call id.*length of 9",),
        partial(_each_message, _short_ids),
        "refuses long call ids, so short ones are sent",
    ),
    NO_NULL_CONTENT,
    Fix(
        "cache",
        (r"cache_control|prompt caching|\bsystem\b.{0,80}\bstring\b",),
        without_breakpoints,
        "refuses cache_control, so it is no longer asked to cache",
    ),
]
