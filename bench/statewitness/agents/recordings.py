"""Reading recorded conversations: whole ones, traces, or a τ-bench or τ²-bench results file."""

import logging
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError

from statewitness.agents.logs.bodies import INSTRUCTION_KEYS
from statewitness.agents.logs.files import TORN, Entry, entries_of, refuse_torn
from statewitness.agents.logs.messages import events_of
from statewitness.agents.logs.spans import labels_of
from statewitness.agents.logs.turns import Called, Said, turns_of
from statewitness.agents.logs.unread import malformed_as_bad_input, refuse_unread, refuse_unread_reply
from statewitness.agents.recorded_tasks import RecordedTask, task_of
from statewitness.agents.recorded_traces import TracedConversation, TraceReader
from statewitness.core.history import Ending
from statewitness_sandbox.errors import BadInput

log = logging.getLogger(__name__)

_FORMATS = (
    "These formats are read: OpenAI chat and Responses, Anthropic, Bedrock, Gemini, the AI SDK, "
    "OpenTelemetry (OTLP JSON), Langfuse, LangSmith and τ-bench."
)
_MESSAGES_KEYS = ("messages", "traj", "contents", "input", "history", "items")
_REDACTED = re.compile(
    r"(?i:[\[<(][^\]>)\n]{0,20}\b(redacted|truncated|masked|scrubbed)\b|\.\.\.\W*truncated)|\bREDACTED\b"
)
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
# Gold calls look like calls, but the agent did not make them.
_TAU_GOLD_KEYS = ("task", "info", "reward_info")


@dataclass(frozen=True)
class Recording:
    scenario: str
    """Empty if the file names none."""
    place: str
    turns: list[Said | Called]
    ending: Ending | None
    """Set where the file says that the conversation was cut short."""
    task: RecordedTask | None = None
    """What a τ results file says was asked. Its ids differ from one release of τ to the next."""
    draw: int = 0
    hides_asides: bool = False
    """Whether the customer is known not to have seen the words that were sent beside calls."""
    span_names: frozenset[str] = frozenset()
    """Of the steps in its traces, if it was read from any."""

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

    def check_span_names(self, tools: Collection[str]) -> None:
        """Raises `BadInput` if its traces show that one of these tools ran, and it has no such call."""
        if ran := sorted(self.span_names.intersection(tools) - {call.tool for call in self.calls}):
            raise BadInput(
                f"{self.place}: a span is named after the tool {ran[0]}, but the conversation has no call of "
                "it. If it is no part of the conversation, leave it out with --ignore-span NAME."
            )

    def check_unredacted(self) -> None:
        """Raises `BadInput` if a tracing library removed some of what the agent said or sent."""
        said = [turn for turn in self.turns if isinstance(turn, Said)]
        # A marker in place of a whole input may stand for any number of calls.
        markers = [_REDACTED.match(t.text) for t in said if t.speaker != "customer" or self.span_names]
        if self.span_names:
            own = [self.words_of("agent"), self.words_of("aside"), *(str(c.arguments) for c in self.calls)]
            markers += map(_REDACTED.search, own)
        if found := next(filter(None, markers), None):
            raise BadInput(
                f"{self.place}: some of its words or arguments were removed ({found[0]!r}), "
                "so it cannot be graded. Log them in full."
            )

    def words_of(self, speaker: str) -> str:
        return "\n".join(t.text for t in self.turns if isinstance(t, Said) and t.speaker == speaker)


class _Conversation(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    scenario: str = Field("", validation_alias=AliasChoices("scenario", "task_id"))
    messages: list[Any] = Field(validation_alias=AliasChoices(*_MESSAGES_KEYS))
    termination_reason: str | None = None
    info: Any = None
    task: Any = None
    draw: int = Field(0, ge=0, lt=2**63, strict=True)
    words_beside_calls: Literal["shown", "hidden"] | None = None


def read_conversations(path: Path, ignore_spans: Collection[str] = ()) -> list[Recording]:
    """Raises `BadInput` if any cannot be read, since that one might have failed."""
    recordings = []
    for each in recordings_in(entries_of(path), ignore_spans):
        if isinstance(each, BadInput):
            raise each
        recordings.append(each)
    if not recordings:
        raise BadInput(f"{path} holds no conversations.")
    # τ-bench leaves the task out of a trial that raised.
    tasks = {each.scenario: each.task for each in recordings if each.task}
    return [replace(each, task=each.task or tasks.get(each.scenario)) for each in recordings]


def recordings_in(entries: list[Entry], ignore_spans: Collection[str]) -> Iterator[Recording | BadInput]:
    """For a torn line, or a trace that cannot be read, the reason. Traces come after whole conversations."""
    traces = TraceReader()
    whole: list[Recording | BadInput] = []
    sessions: dict[object, list[Recording]] = defaultdict(list)
    for place, entry in entries:
        if entry is TORN:
            whole.append(BadInput(f"{place}: not valid JSON."))
        elif not isinstance(entry, dict):
            raise BadInput(f'{place}: expected a conversation: {{"messages": [...]}}. {_FORMATS}')
        elif "task_id" in entry or not traces.add(entry, place):
            with malformed_as_bad_input(place):
                whole.append(recording := _recording_of(place, entry))
                if "task_id" not in entry and (session := labels_of(entry).get("session")):
                    sessions[session, recording.scenario, recording.draw].append(recording)
    snapshots = _earlier_snapshots(sessions.values())
    yield from (each for each in whole if id(each) not in snapshots)
    if traces.is_used:
        refuse_torn(entries)
    for each in traces.conversations(ignore_spans):
        yield each if isinstance(each, BadInput) else _traced_recording(each)


def _earlier_snapshots(sessions: Iterable[list[Recording]]) -> set[int]:
    """The `id` of each recording that only begins or repeats the longest of its session."""
    earlier, apart = set(), []
    for group in sessions:
        longest = max(reversed(group), key=lambda each: len(each.turns))
        for each in (each for each in group if each is not longest):
            if all(map(_is_kept_as, each.turns, longest.turns)):
                earlier.add(id(each))
            else:
                apart.append((each.place, longest.place))
    if apart:
        log.warning(
            "warning: %s and %s are of one session, but neither begins the other, so each is read as a whole "
            "conversation. If they are parts of one, join them: what is done in both would go unnoticed.",
            *apart[0],
        )
    return earlier


def _is_kept_as(turn: Said | Called, later: Said | Called) -> bool:
    """A call may have been saved before its result came."""
    return turn == later or (isinstance(later, Called) and turn == replace(later, result=None, failed=False))


def _traced_recording(traced: TracedConversation) -> Recording:
    labels = _validated(_typed(traced.labels) | {"messages": []}, traced.place)
    ending = Ending.PROVIDER_ERROR if traced.ends_in_failure else None
    hides = labels.words_beside_calls == "hidden"
    return Recording(
        labels.scenario, traced.place, traced.turns, ending, None, labels.draw, hides, traced.span_names
    )


def _recording_of(place: str, entry: dict[str, Any]) -> Recording:
    conversation = _validated(entry if "task_id" in entry else _typed(labels_of(entry)) | entry, place)
    info = conversation.info if isinstance(conversation.info, dict) else {}
    try:
        task = task_of(info.get("task") or conversation.task)
    except ValidationError as error:
        raise BadInput(f"{place}: {_explain(error)}") from None
    is_tau = task is not None or ("task_id" in entry and "reward_info" in entry | info)
    key = next(key for key in _MESSAGES_KEYS if key in entry)
    refuse_unread(entry, {key, *INSTRUCTION_KEYS, *(_TAU_GOLD_KEYS if is_tau else ())}, place)
    if entry.get("previous_response_id"):
        raise BadInput(f"{place}: it goes on from a previous response. Log each request with its response.")
    events = events_of(conversation.messages, f"{place}: {key}", is_tau=is_tau)
    refuse_unread_reply(entry, key, events, place)
    # τ passes a message that has calls to its environment, and never to its customer.
    hides = conversation.words_beside_calls == "hidden" if conversation.words_beside_calls else is_tau
    ending = _ending(conversation, info)
    return Recording(conversation.scenario, place, turns_of(events), ending, task, conversation.draw, hides)


def _typed(labels: dict[str, str]) -> dict[str, Any]:
    draw = labels.get("draw", "")
    return {**labels, "draw": int(draw)} if draw.isdecimal() else labels


def _validated(entry: dict[str, Any], place: str) -> _Conversation:
    try:
        return _Conversation.model_validate(entry)
    except ValidationError as error:
        raise BadInput(f"{place}: {_explain(error)}") from None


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
    if problem["type"] == "missing" and isinstance(problem["input"], dict):
        found = f"{path} is missing. The keys here are: {', '.join(problem['input']) or 'none'}."
        return f"{found} {_FORMATS}" if path == "messages" else found
    return f"{path}: {problem['msg']}."
