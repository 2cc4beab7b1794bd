"""The form that every reader gives: words, calls and results, and the turns that they make."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from statewitness.core.chat import decoded
from statewitness_sandbox.errors import BadInput

_OUTAGE = re.compile(
    r"\Aunavailable\Z|service unavailable|\b(error|http|status|code)\W{1,3}503\b", re.IGNORECASE
)


@dataclass(frozen=True)
class Said:
    speaker: Literal["agent", "customer", "aside"]
    text: str


@dataclass
class Called:
    tool: str
    arguments: object
    result: str | None = None
    failed: bool = False
    by_customer: bool = False

    def answer(self, result: "Result") -> None:
        self.result, self.failed = _result_text(result), result.failed

    @property
    def error(self) -> str | None:
        """What the recorded result says went wrong. None if it succeeded, or was not recorded."""
        result = decoded(self.result)
        if isinstance(result, dict) and result.get("error"):
            return str(result["error"])
        says_so = isinstance(result, str) and result.lower().startswith("error")
        return self.result or "error" if says_so or self.failed else None

    @property
    def met_outage(self) -> bool:
        return bool(_OUTAGE.search(self.error or ""))


@dataclass(frozen=True)
class Call:
    id: object
    tool: str
    arguments: object
    by_customer: bool = False

    @cached_property
    def signature(self) -> tuple[str, str]:
        """The same for the same call, however its arguments were written down."""
        whole = json.loads(json.dumps(decoded(decoded(self.arguments)) or {}), parse_float=_number)
        return self.tool, json.dumps(whole, sort_keys=True)


@dataclass(frozen=True)
class Result:
    at: str = field(compare=False)
    call_id: object
    content: object
    failed: bool = False
    tool: object = None
    own_id: object = None
    """τ²-bench has the call's id here, where other programs have the message's own."""


@dataclass(frozen=True)
class Instructions:
    """A system message. It is no turn, but tells one agent's requests from another's."""

    text: str


Event = Said | Call | Result | Instructions
Piece = str | Call | Result
"""What a part of a message holds."""


def call_of(call_id: object, tool: object, arguments: object, at: str) -> Call:
    if not isinstance(tool, str) or not tool:
        raise BadInput(f"{at}: expected a call, with a name and arguments.")
    return Call(call_id, tool, arguments)


def turns_of(events: Iterable[Event]) -> list[Said | Called]:
    """Gives each call its result."""
    turns: list[Said | Called] = []
    unanswered: list[tuple[object, Called]] = []
    in_a_row = 0
    for event in events:
        if isinstance(event, Call):
            turns.append(called := Called(event.tool, event.arguments, by_customer=event.by_customer))
            # The latest calls come first, since some logs use an id again.
            unanswered.insert(in_a_row, (event.id, called))
        elif isinstance(event, Result):
            _pop_answered(event, unanswered).answer(event)
        elif isinstance(event, Said):
            turns.append(event)
        in_a_row = in_a_row + 1 if isinstance(event, Call) else 0
    return turns


def _pop_answered(result: Result, unanswered: list[tuple[object, Called]]) -> Called:
    """Removes and returns the call that a result answers: by its id if both have one, else in order."""
    wanted = result.call_id or result.own_id
    same_id = [i for i, (call_id, _) in enumerate(unanswered) if call_id and call_id == wanted]
    in_order = [
        i
        for i, (call_id, called) in enumerate(unanswered)
        if not (result.call_id and call_id) and result.tool in (None, "", called.tool)
    ]
    if not (found := same_id or in_order):
        raise BadInput(f"{result.at}: this result answers no call, so a call is missing from the log.")
    return unanswered.pop(found[0])[1]


def _result_text(result: Result) -> str | None:
    """A list is the result itself, unless it is a list of parts."""
    content = result.content
    if content is None or isinstance(content, str):
        return content
    parts = [each for each in content if isinstance(each, dict)] if isinstance(content, list) else []
    if any(str(part.get("type")).startswith(("tool_", "tool-")) for part in parts):
        raise BadInput(f"{result.at}: this result holds another call or result.")
    texts = [part.get("text") for part in parts if part.get("type") in ("text", "input_text", "output_text")]
    return "".join(map(str, texts)) if texts else json.dumps(content, ensure_ascii=False)


def _number(text: str) -> float:
    """Protocol buffers write 2 as 2.0."""
    number = float(text)
    return int(number) if number.is_integer() else number
