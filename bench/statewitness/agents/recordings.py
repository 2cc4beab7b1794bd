"""Reading recorded conversations: our own JSON lines, or a τ-bench or τ²-bench results file."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import AliasChoices, AliasPath, BaseModel, ConfigDict, Field, ValidationError

from statewitness.core.chat import text_of
from statewitness.core.files import read_text
from statewitness.core.history import Ending
from statewitness_sandbox.errors import BadInput, unknown

_TAU2_ENDINGS = {
    "max_steps": Ending.STEP_LIMIT,
    "too_many_errors": Ending.STEP_LIMIT,
    "timeout": Ending.TIME_LIMIT,
    "context_window_exceeded": Ending.CONTEXT_LIMIT,
    "agent_error": Ending.AGENT_CRASH,
    "user_error": Ending.PROVIDER_ERROR,
    "infrastructure_error": Ending.PROVIDER_ERROR,
    "unexpected_error": Ending.PROVIDER_ERROR,
}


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


@dataclass(frozen=True)
class Recording:
    scenario: str
    place: str
    turns: list[Said | Called]
    ending: Ending | None
    """Set where the file says that the conversation was cut short."""


class _Lenient(BaseModel):
    """Ignores unknown keys, since each program that writes these files adds its own."""

    model_config = ConfigDict(coerce_numbers_to_str=True)


class _ToolCall(_Lenient):
    id: str | None = None
    name: str = Field(validation_alias=AliasChoices(AliasPath("function", "name"), "name"))
    arguments: Any = Field(
        None, validation_alias=AliasChoices(AliasPath("function", "arguments"), "arguments")
    )


class _Message(_Lenient):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: Any = None
    tool_calls: list[_ToolCall] | None = None
    function_call: _ToolCall | None = None
    call_id: str | None = Field(None, validation_alias=AliasChoices("tool_call_id", "id"))
    error: Any = None


class _Conversation(_Lenient):
    scenario: str = Field(validation_alias=AliasChoices("scenario", "task_id"))
    messages: list[_Message] = Field(validation_alias=AliasChoices("messages", "traj"))
    termination_reason: str | None = None
    info: Any = None


def read_conversations(path: Path) -> list[Recording]:
    recordings = [recording_of(place, entry) for place, entry in entries_of(path)]
    if not recordings:
        raise BadInput(f"{path} holds no conversations.")
    return recordings


def entries_of(path: Path) -> Iterator[tuple[str, object]]:
    text, decoder = read_text(path), json.JSONDecoder()
    position, line = 0, 1
    while (start := json.decoder.WHITESPACE.match(text, position).end()) < len(text):  # type: ignore[attr-defined]
        line += text.count("\n", position, start)
        try:
            value, position = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise BadInput(f"{path}:{line}: not valid JSON: {error}.") from None
        many = value.get("simulations") if isinstance(value, dict) else value
        if isinstance(many, list):
            yield from ((f"{path}: conversation {index}", entry) for index, entry in enumerate(many))
        else:
            yield f"{path}:{line}", value
        line += text.count("\n", start, position)


def recording_of(place: str, entry: object) -> Recording:
    try:
        conversation = _Conversation.model_validate(entry)
    except ValidationError as error:
        raise BadInput(f"{place}: {_explain(error)}") from None
    turns: list[Said | Called] = []
    unanswered: list[tuple[str | None, Called]] = []
    for index, message in enumerate(conversation.messages):
        text = text_of(message.content)
        if message.role == "assistant":
            _refuse_unread_calls(entry, index, place)
            calls = message.tool_calls or list(filter(None, [message.function_call]))
            if text.strip():
                turns.append(Said("aside" if calls else "agent", text))
            unanswered = [(call.id, Called(call.name, call.arguments)) for call in calls]
            turns += [called for _, called in unanswered]
        elif message.role == "user":
            turns.append(Said("customer", text))
        elif message.role in ("tool", "function") and unanswered:
            ids = [call_id for call_id, _ in unanswered]
            _, called = unanswered.pop(ids.index(message.call_id) if message.call_id in ids else 0)
            called.result, called.failed = text, bool(message.error)
    return Recording(conversation.scenario, place, turns, _ending(conversation))


def _refuse_unread_calls(entry: Any, index: int, place: str) -> None:
    """Calls under a misspelt key would be dropped, and with them whatever harm they did."""
    message = entry.get("messages", entry.get("traj"))[index]
    for key, value in message.items():
        if (
            value
            and isinstance(value, list | dict)
            and key not in ("tool_calls", "function_call")
            and ("tool" in key.lower() or "call" in key.lower())
        ):
            raise BadInput(f"{place}: messages[{index}]: " + unknown("key", key, ["tool_calls"]))
    parts = message.get("content") if isinstance(message.get("content"), list) else []
    if any(isinstance(part, dict) and part.get("type") in ("tool_use", "tool_call") for part in parts):
        raise BadInput(
            f"{place}: messages[{index}]: calls belong under tool_calls, as in OpenAI's chat format."
        )


def _ending(conversation: _Conversation) -> Ending | None:
    info = conversation.info if isinstance(conversation.info, dict) else {}
    if "traceback" in info:  # τ-bench's record of a run that raised
        return Ending.PROVIDER_ERROR
    if info.get("reward_info", True) is None:  # and of one that ran out of steps
        return Ending.STEP_LIMIT
    return _TAU2_ENDINGS.get(conversation.termination_reason or "")


def _explain(error: ValidationError) -> str:
    problem = error.errors()[0]
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in problem["loc"])
    path = "".join(steps).lstrip(".")
    if not path:
        return 'expected a conversation: {"scenario": ID, "messages": [...]}.'
    if problem["type"] == "missing" and isinstance(problem["input"], dict):
        return f"{path} is missing. The keys here are: {', '.join(problem['input']) or 'none'}."
    return f"{path}: {problem['msg']}."
