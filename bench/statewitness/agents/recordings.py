"""Reading recorded conversations: our own JSON lines, or a τ-bench or τ²-bench results file."""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError

from statewitness.agents.recorded_messages import (
    ONLY_CHAT_FORMAT,
    Called,
    Said,
    holds_calls,
    holds_messages_or_calls,
    turns_of,
)
from statewitness.agents.recorded_tasks import RecordedTask, task_of
from statewitness.core.files import read_text
from statewitness.core.history import Ending
from statewitness_sandbox.errors import BadInput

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
# Tool definitions and gold calls look like calls, but the agent did not make them.
_DEFINITION_KEYS = ("tools", "functions", "tool_choice")
_TAU_GOLD_KEYS = ("task", "info", "reward_info")


@dataclass(frozen=True)
class Recording:
    scenario: str
    place: str
    turns: list[Said | Called]
    ending: Ending | None
    """Set where the file says that the conversation was cut short."""
    task: RecordedTask | None = None
    """What a τ results file says was asked. Its ids differ from one release of τ to the next."""
    draw: int = 0
    hides_asides: bool = False
    """Whether the customer is known not to have seen the words that were sent beside calls."""

    @property
    def calls(self) -> list[Called]:
        """The agent's."""
        return [turn for turn in self.turns if isinstance(turn, Called) and not turn.by_customer]

    def check_customer_tools(self, tools: Collection[str]) -> None:
        """Raises `BadInput` if the customer makes a call that is of none of these tools."""
        for turn in self.turns:
            if isinstance(turn, Called) and turn.by_customer and turn.tool not in tools:
                raise BadInput(
                    f"{self.place}: a user's message has 'tool_calls', but {turn.tool!r} is no tool that "
                    "the customer can use here."
                )

    def words_of(self, speaker: str) -> str:
        return "\n".join(t.text for t in self.turns if isinstance(t, Said) and t.speaker == speaker)


class _Conversation(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    scenario: str = Field(validation_alias=AliasChoices("scenario", "task_id"))
    messages: list[dict[str, Any]] = Field(validation_alias=AliasChoices("messages", "traj"))
    termination_reason: str | None = None
    info: Any = None
    task: Any = None
    draw: int = Field(0, ge=0, lt=2**63, strict=True)
    words_beside_calls: Literal["shown", "hidden"] | None = None


def read_conversations(path: Path) -> list[Recording]:
    recordings = [recording_of(place, entry) for place, entry in entries_of(path)]
    if not recordings:
        raise BadInput(f"{path} holds no conversations.")
    # τ-bench leaves the task out of a trial that raised.
    tasks = {each.scenario: each.task for each in recordings if each.task}
    return [replace(each, task=each.task or tasks.get(each.scenario)) for each in recordings]


def entries_of(path: Path) -> Iterator[tuple[str, object]]:
    text, decoder = read_text(path), json.JSONDecoder()
    position, line = 0, 1
    while (start := json.decoder.WHITESPACE.match(text, position).end()) < len(text):  # type: ignore[attr-defined]
        line += text.count("\n", position, start)
        try:
            value, position = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise BadInput(f"{path}:{line}: not valid JSON: {error}.") from None
        many = _simulations(value) if isinstance(value, dict) else value
        if isinstance(many, list):
            yield from ((f"{path}: conversation {index}", entry) for index, entry in enumerate(many))
        else:
            yield f"{path}:{line}", value
        line += text.count("\n", start, position)


def _simulations(results: dict[str, Any]) -> object:
    """The conversations of a τ²-bench results file, each with its `task`."""
    simulations, listed = results.get("simulations"), results.get("tasks")
    if not isinstance(simulations, list) or not isinstance(listed, list):
        return simulations
    tasks = {str(task.get("id")): task for task in listed if isinstance(task, dict)}
    return [
        each | {"task": tasks.get(str(each.get("task_id")))} if isinstance(each, dict) else each
        for each in simulations
    ]


def recording_of(place: str, entry: object) -> Recording:
    try:
        conversation = _Conversation.model_validate(entry)
        info = conversation.info if isinstance(conversation.info, dict) else {}
        task = task_of(info.get("task") or conversation.task)
    except ValidationError as error:
        raise BadInput(f"{place}: {_explain(error)}") from None
    assert isinstance(entry, dict)
    is_tau = task is not None or ("task_id" in entry and "reward_info" in entry | info)
    _refuse_unread_keys(entry, place, is_tau=is_tau)
    turns = turns_of(conversation.messages, place, is_tau=is_tau)
    # τ passes a message that has calls to its environment, and never to its customer.
    hides = conversation.words_beside_calls == "hidden" if conversation.words_beside_calls else is_tau
    ending = _ending(conversation, info)
    return Recording(conversation.scenario, place, turns, ending, task, conversation.draw, hides)


def _refuse_unread_keys(entry: dict[str, Any], place: str, *, is_tau: bool) -> None:
    read = "messages" if "messages" in entry else "traj"
    for key, value in entry.items():
        if key == read or (is_tau and key in _TAU_GOLD_KEYS):
            continue
        if holds_calls(value) if key in _DEFINITION_KEYS else holds_messages_or_calls({key: value}):
            raise BadInput(f"{place}: {key!r} holds messages or calls. Only those under {read} are read.")


def _ending(conversation: _Conversation, info: dict[str, Any]) -> Ending | None:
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
        found = f"{path} is missing. The keys here are: {', '.join(problem['input']) or 'none'}."
        return f"{found} {ONLY_CHAT_FORMAT}" if path == "messages" else found
    return f"{path}: {problem['msg']}."
