"""ReAct: tool calls written as text, for models that have none of their own."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress

from statewitness.core.chat import decoded, without_thinking
from statewitness.models.api import COMMENTARY, REASONING, Json, tool_call
from statewitness.models.model import Model, ModelReply
from statewitness_sandbox.hashing import digest

_FORMAT = """

# Tools

{tools}

# How to reply

To call a tool, write these three lines and stop. The result comes back as an Observation.

Thought: your reasoning, which the customer does not see
Action: the tool's name
Action Input: its arguments, as one JSON object

To write to the customer:

Thought: your reasoning, which the customer does not see
Answer: your message"""
_LABEL = re.compile(
    r"^[ \t*#`]*(thought|action[ _]input|action|observation|(?:final )?answer)(?: \d+)?\**:(?:\*\*)?",
    re.IGNORECASE | re.MULTILINE,
)
_FENCE = re.compile(r"\A`+(?:json)?|`+\Z")


class ReAct:
    """Adds tool calls to a model that has none. Tools are described in the prompt, not sent as tools."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self.identity = {**model.identity, "mode": f"react {digest(_FORMAT)}"}

    def complete(self, messages: Sequence[Json], tools: Sequence[Json] = ()) -> ModelReply:
        listing = "\n".join(json.dumps(tool["function"], ensure_ascii=False) for tool in tools)
        reply = self._model.complete([_as_text(message, listing) for message in messages])
        only_commentary = reply.finish_reason == COMMENTARY
        written = without_thinking(reply.message["aside" if only_commentary else "content"])
        message = {key: reply.message[key] for key in REASONING if key in reply.message}
        content, calls, aside = _parse(written)
        if only_commentary and not calls:
            content, aside = "", written
        message |= {"role": "assistant", "content": content, "aside": aside}
        finish = "stop" if only_commentary else reply.finish_reason
        return reply.model_copy(update={"message": message, "calls": calls, "finish_reason": finish})


def _as_text(message: Json, tools: str) -> Json:
    role, content = message["role"], message["content"]
    if role == "system":
        return {"role": role, "content": content + _FORMAT.format(tools=tools)}
    if role == "tool":
        return {"role": "user", "content": f"Observation: {content}"}
    if role == "user":
        return {"role": role, "content": f"Customer: {content}"}
    rest = {key: value for key, value in message.items() if key != "tool_calls"}
    return rest if "tool_calls" in message else rest | {"content": f"Answer: {content}"}


def _parse(written: str) -> tuple[str, list[Json], str]:
    """The content, the call, and text hidden from the customer. Text after the first action is dropped."""
    marks = list(_LABEL.finditer(written))
    if not marks:
        return written, [], ""
    ends = [mark.start() for mark in marks[1:]] + [len(written)]
    parts = [
        (mark[1].lower(), written[mark.end() : end].strip(), end)
        for mark, end in zip(marks, ends, strict=True)
    ]
    for index, (label, text, end) in enumerate(parts):
        if label == "action" and text.lower().strip(".") not in ("none", "n/a", ""):
            name, arguments = _action(text)
            if parts[index + 1 :] and parts[index + 1][0].endswith("input"):
                _, arguments, end = parts[index + 1]
            return written[:end].strip(), [tool_call(None, name, _arguments(arguments))], ""
    for (label, text, _), mark in zip(parts, marks, strict=True):
        if label.endswith("answer"):
            return text, [], written[: mark.start()].strip()
    return "", [], written


def _action(text: str) -> tuple[object, str]:
    """The tool, and any arguments that were written beside it."""
    whole = decoded(_arguments(text))
    if isinstance(whole, dict) and "name" in whole:
        return whole["name"], json.dumps(whole.get("arguments", {}))
    named = re.match(r"[`'\"*\[ ]*([\w.-]*)[`'\"*\] ]*(.*)", text, re.DOTALL)
    assert named
    return named[1], named[2].strip().removeprefix("(").removesuffix(")")


def _arguments(text: str) -> str:
    text = _FENCE.sub("", text).strip()
    with suppress(ValueError, RecursionError):
        return text[: json.JSONDecoder().raw_decode(text)[1]]
    return text
