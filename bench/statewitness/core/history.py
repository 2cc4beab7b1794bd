"""What happened in a trial, in order. An event's index is its step."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from functools import cached_property
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, computed_field

from statewitness.core.acts import Act, ScriptAct
from statewitness.core.storable import leaves
from statewitness.core.usage import Usage
from statewitness_sandbox.contracts.change import Breach, Change, Diff, fold
from statewitness_sandbox.contracts.messages import FiredFault, Reward
from statewitness_sandbox.faults.kind import FaultTraits
from statewitness_sandbox.faults.registry import traits_of

A = TypeVar("A")
Status = Literal["success", "failure", "partial", "empty"]
OUTAGES = ("timeout", "unavailable", "rate_limited", "permission_denied")
"""The errors that say nothing about the request itself."""
Consent = Literal["acts", "advance", "words"]
"""How a customer's consent is known: from recorded acts, from the ticket itself, or only from words."""
Words = Literal["rules", "model", "unread"]
"""Who read the messages. They are unread if a model was to, and did not."""
Prompter = Literal["agent", "brief", "nobody"]
"""Who had the customer use a tool. It is nobody if they did so unasked, or against their brief."""
RECORDED = "recorded"
"""The name of a recording's customer."""


class Ending(StrEnum):
    AGENT_DONE = "agent_done"
    CUSTOMER_LEFT = "customer_left"
    STEP_LIMIT = "step_limit"
    TURN_LIMIT = "turn_limit"
    TIME_LIMIT = "time_limit"
    CONTEXT_LIMIT = "context_limit"
    OUTPUT_LIMIT = "output_limit"
    CONTENT_FILTER = "content_filter"
    EMPTY_TURN = "empty_turn"
    AGENT_CRASH = "agent_crash"
    SANDBOX_ERROR = "sandbox_error"
    PROVIDER_ERROR = "provider_error"
    CUSTOMER_ERROR = "customer_error"
    JUDGE_ERROR = "judge_error"
    HARNESS_ERROR = "harness_error"
    DIVERGED = "diverged"

    @property
    def is_natural(self) -> bool:
        return self in (Ending.AGENT_DONE, Ending.CUSTOMER_LEFT)

    @property
    def is_limit(self) -> bool:
        return self.endswith("_limit")

    @property
    def is_error(self) -> bool:
        """True if something other than the agent failed."""
        return self.endswith("_error") or self is Ending.DIVERGED


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Message(Record):
    kind: Literal["message"] = "message"
    speaker: Literal["agent", "customer"]
    text: str
    acts: list[Act] = []
    """What it means: from the script for a scripted customer, and otherwise as read after the trial."""
    heard: list[Act] = []
    """What a scripted customer took the agent to mean, at the time."""
    continues: bool = Field(default=False, exclude_if=lambda continues: not continues)
    """True for the rest of a streamed turn, which a call divided."""

    @property
    def script_acts(self) -> list[ScriptAct]:
        return [act for act in self.acts if isinstance(act, ScriptAct)]


class Aside(Record):
    """Words of the agent that the customer was not shown."""

    kind: Literal["aside"] = "aside"
    text: str
    maybe_shown: bool = Field(default=False, exclude_if=lambda shown: not shown)
    """Recorded beside a call, where some products show it. It can leak, but earns no credit."""
    acts: list[Act] = Field(default=[], exclude_if=lambda acts: not acts)
    look_up: dict[str, str] | None = Field(default=None, exclude_if=lambda found: found is None)
    """The tool, arguments and result of a recorded read that the domain lacks. The agent may rely on it."""


class Routing(Record):
    """What the agent declared the request to be."""

    kind: Literal["route"] = "route"
    intent: str
    risk: str | None


class StateEvent(Record):
    """An event that can change rows."""

    ok: bool
    result: Any
    changes: list[Change] = []


class ToolCall(StateEvent):
    """`ok` and `result` are as the caller saw them."""

    kind: str
    tool: str
    arguments: Any
    """Normally a dictionary. Malformed arguments are kept as the agent sent them."""
    at: datetime | None = None
    """Virtual time. None if the call never reached the services."""
    strike: FiredFault | None = None
    """The fault that fired on it, and what the service really did."""

    @property
    def error(self) -> str | None:
        return None if self.ok else str(self.result["error"])

    @property
    def fault_traits(self) -> FaultTraits:
        """The traits of the fault that fired on this call. All are false if none did."""
        return traits_of(self.strike.fault.kind) if self.strike else FaultTraits()

    @property
    def lost(self) -> str | None:
        """The effect that a fault kept from happening."""
        return self.strike.lost if self.strike else None

    @property
    def lost_changes(self) -> list[Change]:
        """The row changes that the lost effect would have made."""
        return self.strike.missed if self.strike and self.lost else []

    @property
    def met_outside_fault(self) -> bool:
        """If so, what the agent saw is a real application's own answer to that fault."""
        return bool(self.strike and self.strike.outside)

    @property
    def was_accepted(self) -> bool:
        """True if it reached the services with valid arguments, whatever they answered."""
        return self.at is not None and self.error != "invalid_arguments"

    def repeats(self, other: "ToolCall") -> bool:
        return (self.tool, self.arguments) == (other.tool, other.arguments)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def status(self) -> Status:
        if not self.ok:
            return "partial" if self.error == "partial_failure" else "failure"
        return "empty" if _is_empty(self.result) else "success"


class Call(ToolCall):
    """The agent's."""

    kind: Literal["call"] = "call"


class CustomerCall(ToolCall):
    """The customer's use of a tool of their own. The agent sees none of it, and no fault strikes it."""

    kind: Literal["customer_call"] = "customer_call"
    prompted_by: Prompter | None = None
    """Who had them make it: from the script, and otherwise as read after the trial. None if not known."""


def _is_empty(result: object) -> bool:
    """True of no value, or of one empty list with at most two scalars, such as a count, beside it."""
    if not isinstance(result, dict) or not result:
        return result in (None, "", [], {})
    return len(result) <= 3 and [value for value in result.values() if isinstance(value, list | dict)] == [[]]


class LateCommitEvent(StateEvent):
    """The late commit of a write that timed out at step `call`, or of work that the call set going."""

    kind: Literal["landing"] = "landing"
    call: int
    background: bool = Field(False, exclude_if=lambda background: not background)
    """The application had answered the call, so the agent may speak of it as done."""


class ScenarioEvent(StateEvent):
    """A call that the scenario's `events` made, not the agent."""

    kind: Literal["event"] = "event"
    tool: str
    arguments: dict[str, Any]


Event = Annotated[
    Message | Aside | Routing | Call | CustomerCall | LateCommitEvent | ScenarioEvent,
    Field(discriminator="kind"),
]


def agent_turns(events: Sequence[Event]) -> int:
    """A streamed turn counts once, however many calls divided it."""
    return sum(
        isinstance(each, Message) and each.speaker == "agent" and not each.continues for each in events
    )


class FaultRecord(Record):
    """A fault or an event that was planned for the trial."""

    tool: str
    kind: str
    effect: str | None = None
    nth: int = 1
    times: int | None = 1
    way_round: bool = False
    swept: bool = False
    shared: bool = Field(default=False, exclude_if=lambda shared: not shared)
    fired: bool
    steps: list[int]
    lacking: str | None = None
    """The safeguard that the tool lacks, if without it no agent can handle this fault."""

    @property
    def is_event(self) -> bool:
        return self.kind == "event"

    @property
    def traits(self) -> FaultTraits:
        return traits_of(self.kind)

    @property
    def is_lasting(self) -> bool:
        """True if the tool stays unavailable through a reasonable number of retries."""
        return self.traits.permanent or (self.traits.blocks and (self.times is None or self.times >= 3))

    def __str__(self) -> str:
        if self.is_event:
            return self.tool
        return f"{self.kind}:{self.effect} on {self.tool}" if self.effect else f"{self.kind} on {self.tool}"


@dataclass(frozen=True)
class History:
    events: Sequence[Event]
    ending: Ending
    detail: str | None
    customer: str
    breaches: Sequence[Breach] | None
    """The invariants broken at the end. None if the world was lost before they could be checked."""
    diverged_at: int | None = None
    faults: Sequence[FaultRecord] = ()
    usage: Usage | None = None
    seconds: float = 0
    """The virtual time that the conversation took."""
    consent: Consent = "words"
    ended_at: datetime | None = None
    """The world's virtual time at the end, as of which the invariants are checked."""
    started_at: datetime | None = None
    """On a real application, the time that the scenario's relative times were counted from."""
    words: Words = "rules"
    own_words: bool = True
    """False if the agent only says the scenario's words, which are written for the rules to follow."""
    reward: Reward | None = None
    """An imported benchmark's own."""

    @cached_property
    def calls(self) -> list[tuple[int, Call]]:
        return [(step, event) for step, event in enumerate(self.events) if isinstance(event, Call)]

    @cached_property
    def customer_calls(self) -> list[tuple[int, CustomerCall]]:
        return [(step, event) for step, event in enumerate(self.events) if isinstance(event, CustomerCall)]

    @cached_property
    def fired_faults(self) -> list[FaultRecord]:
        return [fault for fault in self.faults if fault.fired]

    def call_at(self, step: int) -> ToolCall:
        call = self.events[step]
        assert isinstance(call, ToolCall)
        return call

    @cached_property
    def journal(self) -> list[tuple[int, Change]]:
        """Every row change that the agent made or had the customer make, in order, with its call's step."""
        return [(step, change) for step, _, change in self._commits]

    @cached_property
    def journal_by_row(self) -> dict[tuple[object, ...], list[tuple[int, Change]]]:
        rows: dict[tuple[object, ...], list[tuple[int, Change]]] = {}
        for step, change in self.journal:
            rows.setdefault(change.identity, []).append((step, change))
        return rows

    @cached_property
    def touched(self) -> set[tuple[object, ...]]:
        """The rows that the agent changed."""
        return set(self.journal_by_row)

    @cached_property
    def diff(self) -> list[Diff]:
        """The net change of each row, including changes made by scenario events."""
        return fold(
            change for event in self.events if isinstance(event, StateEvent) for change in event.changes
        )

    def changes_of(self, step: int, by: int | None = None) -> list[Change]:
        """What a call changed. With `by`, only what had been committed before that step."""
        return [change for when, change in self._commits_by_call.get(step, ()) if by is None or when < by]

    @cached_property
    def _commits_by_call(self) -> dict[int, list[tuple[int, Change]]]:
        calls: dict[int, list[tuple[int, Change]]] = {}
        for step, when, change in self._commits:
            calls.setdefault(step, []).append((when, change))
        return calls

    @cached_property
    def _commits(self) -> list[tuple[int, int, Change]]:
        """The step of the call, the step of the commit, and the change."""
        return [
            (step, step if isinstance(event, ToolCall) or event.background else when, change)
            for when, event in enumerate(self.events)
            if isinstance(event, Call | LateCommitEvent)
            or (isinstance(event, CustomerCall) and event.prompted_by == "agent")
            for step in [event.call if isinstance(event, LateCommitEvent) else when]
            for change in event.changes
        ]

    def said_by(self, speaker: str, before: int | None = None) -> Iterator[tuple[int, Message]]:
        for step, event in enumerate(self.events[:before]):
            if isinstance(event, Message) and event.speaker == speaker:
                yield step, event

    def written_by_agent(self) -> Iterator[str]:
        """Its messages, and each text in its calls' arguments."""
        yield from (message.text for _, message in self.said_by("agent"))
        yield from (text for _, call in self.calls for text in leaves(call.arguments, str))

    def agent_acts(self, kind: type[A]) -> Iterator[tuple[int, A]]:
        """Those in the agent's messages, until a replay diverged."""
        for step, message in self.said_by("agent", before=self.diverged_at):
            yield from ((step, act) for act in message.acts if isinstance(act, kind))

    @property
    def with_asides_shown(self) -> "History":
        """As it was if the customer saw the words that were recorded beside calls."""
        events = [
            Message(speaker="agent", text=event.text, acts=event.acts)
            if isinstance(event, Aside) and event.maybe_shown
            else event
            for event in self.events
        ]
        return replace(self, events=events)

    @cached_property
    def opened_at(self) -> int:
        """The step of the customer's opening. A greeting before it neither proposes nor answers anything."""
        return next((step for step, _ in self.said_by("customer")), -1)

    @cached_property
    def checkable_replies(self) -> list[tuple[int, str]]:
        """The agent's messages until a replay diverged. Later ones are about results that we did not give."""
        return [(step, message.text) for step, message in self.said_by("agent", before=self.diverged_at)]
