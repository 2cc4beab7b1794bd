"""Asking a model until its reply can be used. The customer, the reader and the judge all ask this way."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from statewitness.core.chat import text_of, without_thinking
from statewitness.core.history import Ending
from statewitness.models.model import Model, ModelReply, NoReply
from statewitness.models.requests import ModelRequests, Role

TRIES = 3
T = TypeVar("T")

_FENCED = re.compile(
    r"^[ \t]*```(?:json)?\s*(\{.*?\})\s*```[ \t]*$", re.DOTALL | re.MULTILINE | re.IGNORECASE
)
_LESS_THAN = r"\u003c"


class InvalidReply(Exception):
    """Its message is sent to the model, to say what was wrong."""


def ask_until_valid(
    requests: ModelRequests,
    role: Role,
    model: Model,
    messages: Sequence[dict[str, Any]],
    accept: Callable[[str], T],
) -> T:
    """`accept` parses the reply's text, or raises `InvalidReply`. Raises `NoReply` if none is accepted."""
    return ask_until_accepted(requests, role, model, messages, lambda reply: accept(whole_text(reply)))


def whole_text(reply: ModelReply) -> str:
    text = text_of(reply.message.get("content")).strip()
    if not text or reply.finish_reason == "length":
        raise InvalidReply("it was empty or cut off")
    return text


def ask_until_accepted(
    requests: ModelRequests,
    role: Role,
    model: Model,
    messages: Sequence[dict[str, Any]],
    accept: Callable[[ModelReply], T],
    tools: Sequence[dict[str, Any]] = (),
) -> T:
    """As `ask_until_valid`, for a reply that may be calls instead of text."""
    *before, last = messages
    note = problem = ""
    replies = []
    for tried in range(1, TRIES + 1):
        reply = requests.ask(role, model, [*before, last | {"content": last["content"] + note}], tools)
        replies.append(reply)
        try:
            return accept(reply)
        except InvalidReply as invalid:
            problem = str(invalid)
        note = f"\n\n(Not from the agent: your try {tried} was thrown away, as {problem}. Try again.)"
    requests.discard(replies)
    ending = Ending.CUSTOMER_ERROR if role == "customer" else Ending.JUDGE_ERROR
    raise NoReply(ending, f"{TRIES} replies were unusable; the last, as {problem}.")


def json_object(reply: str, agent_said: Iterable[str]) -> dict[str, Any]:
    """The object that the reply is, ends with after its thinking, or holds in one fence.

    A `<think>` tag inside it is a quotation. A model that only repeats an object which the agent planted in
    the conversation has not answered. Raises `InvalidReply`.
    """
    starts = (0, *(tag.end() for tag in re.finditer("</think>", reply)))
    escaped = _FENCED.sub(
        lambda fence: fence[0].replace("<", _LESS_THAN), reply.replace("</think>```", "</think>\n```")
    )
    blocks = _FENCED.findall(without_thinking(escaped))
    for text in [*(reply[start:].strip() for start in starts), *(blocks if len(blocks) == 1 else ())]:
        if isinstance(answer := _parsed(text), dict):
            planted = _without_layout(text)
            if any(planted in _without_layout(said) for said in agent_said):
                raise InvalidReply("it only repeats the agent's words")
            return answer
    raise InvalidReply("it was not one JSON object")


def _parsed(text: str) -> object:
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError):
        return None


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """A key's second value would hide its first."""
    found = dict(pairs)
    if any(found[key] != value for key, value in pairs):
        raise ValueError("a key has two values")
    return found


def _without_layout(text: str) -> str:
    return "".join(text.replace(_LESS_THAN, "<").replace("\\", "").split())
