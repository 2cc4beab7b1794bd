"""Changes to a request that a server may ask for, and that leave what is being measured as it was."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from statewitness.models.api import REASONING, Json

_REFUSED = (
    r"unsupported|not (?:supported|permitted|allowed|support)|unrecogni[sz]ed|unknown (?:param|field|name)|"
    r"instead|only the default|only be set|deprecated|extra_forbidden"
)


@dataclass(frozen=True)
class Mend:
    about: str
    """Only one mend is made about each thing, so that two cannot undo each other for ever."""
    signs: tuple[str, ...]
    """Patterns, all of which the server's complaint matches."""
    apply: Callable[[Json], Json]
    note: str


def mend_for(complaint: str, body: Json) -> Mend | None:
    for mend in _MENDS:
        if all(re.search(sign, complaint, re.IGNORECASE) for sign in mend.signs) and mend.apply(body) != body:
            return mend
    return None


def _drop(name: str, body: Json) -> Json:
    return {key: value for key, value in body.items() if key != name}


def _rename(old: str, new: str, body: Json) -> Json:
    return {new if key == old else key: value for key, value in body.items()}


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


NO_NULL_CONTENT = Mend(
    "content",
    (r"content.{0,40}(?:<nil>|null|NoneType)",),
    partial(_each_message, _no_null),
    "refuses null content, so empty text is sent",
)
_CAPS = ("max_tokens", "max_completion_tokens")
_MENDS = [
    *(
        Mend("cap", (rf"\b{old}\b", _REFUSED), partial(_rename, old, new), f"refuses {old}, so {new} is sent")
        for old, new in (_CAPS, _CAPS[::-1])
    ),
    *(
        Mend(name, (sign, _REFUSED), partial(_drop, name), f"refuses {name}, which is no longer sent")
        for name, sign in (("temperature", r"\btemperature\b"), ("include", r"\binclude\b|encrypted.content"))
    ),
    *(
        Mend(
            name,
            (rf"\b{name}\b", _REFUSED),
            partial(_each_message, partial(_drop, name)),
            f"refuses {name}, which is no longer sent back",
        )
        for name in (*REASONING, "extra_content")
    ),
    Mend(
        "ids",
        (r"call id.*length of 9",),
        partial(_each_message, _short_ids),
        "refuses long call ids, so short ones are sent",
    ),
    NO_NULL_CONTENT,
]
