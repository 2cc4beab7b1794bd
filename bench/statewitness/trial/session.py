"""An adapter's side of a trial: it passes calls and words on, and enforces the limits."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from typing import Any, NoReturn

from pydantic_core import to_json

from statewitness.core.history import Aside, Call, CustomerCall, Ending, Message, Routing, ToolCall
from statewitness.core.storable import storable, storable_text
from statewitness.customers.customer import Customer, ToolUse, Turn
from statewitness.models.model import NoReply
from statewitness.models.requests import ModelRequests
from statewitness.trial.fault_injector import FaultInjector
from statewitness.trial.streamed_words import StreamedWords
from statewitness.trial.toolbox import Toolbox
from statewitness_sandbox.contracts.http import RawRequest, RawResponse
from statewitness_sandbox.contracts.tools import unwrapped
from statewitness_sandbox.errors import SandboxError

TURN_SECONDS = 20
MAX_ARGUMENT_BYTES = 100_000
MAX_MESSAGE_CHARACTERS = 100_000


class Stopped(BaseException):
    """Unwinds an agent whose trial has ended. Not an `Exception`, which retry loops would swallow."""


@dataclass(frozen=True)
class Limits:
    calls: int
    turns: int


class TrialSession:
    """It holds no scenario, and so no solution or target. Safe to use from several threads."""

    def __init__(
        self,
        policy: str,
        toolbox: Toolbox,
        limits: Limits,
        customer: Customer,
        opening: str,
        injector: FaultInjector,
        model_requests: ModelRequests,
    ) -> None:
        self.policy = policy
        self.toolbox = toolbox
        self.opening = storable_text(opening)
        self.is_ticket = customer.ends_trial
        """True if the agent's first reply ends the trial."""
        self.model_requests = model_requests
        self.halt: str | None = None
        """Why no more trials of this agent should be started."""
        self.diverged_at: int | None = None
        self.called: list[str] = []
        """The tool of each call that the agent has asked for."""
        self._limits = limits
        self._customer = customer
        self._injector = injector
        self._events = injector.events
        self._events.append(Message(speaker="customer", text=self.opening))
        self._turns = 0
        self._streamed = StreamedWords()
        self._before_calls: list[int] = []
        """The steps that are kept for the words which this turn streamed before its calls."""
        self._customer_gone = False
        self._end: tuple[Ending, str | None] | None = None
        self._lock = threading.RLock()

    @property
    def has_called(self) -> bool:
        return bool(self.called)

    def send(self, raw: RawRequest) -> tuple[Call, RawResponse | None]:
        """A client's own request, as a call. There is no response if a fault or a refusal is in its way."""
        assert self.toolbox.pass_through is not None
        request = self.toolbox.pass_through.request_for(raw)
        with self._lock:
            call = self.call(request.tool, request.arguments, raw)
            return call, self._injector.last_response if call.at else None

    def call(self, name: object, arguments: object, raw: RawRequest | None = None) -> Call:
        # Outside the lock: converting runs the agent's own code, and the time limit must not wait for that.
        tool = storable_text(str(name))[:200]
        arguments, problem = _storable_arguments(arguments)
        tool, arguments = unwrapped(self.toolbox.tools, tool, arguments)
        with self._lock:
            self._raise_if_ended()
            if words := self._streamed.note_call():
                self._before_calls.append(len(self._events))
                self._events.append(Aside(text=storable_text(words)))
            self.called.append(tool)
            if len(self.called) > self._limits.calls:
                self.stop(Ending.STEP_LIMIT, f"The agent asked for more than {self._limits.calls} calls.")
            if self._customer_gone and self.is_ticket:
                return self._injector.refuse(tool, arguments, "trial_over", "The reply ended the trial.")
            if refusal := self.toolbox.refusal(tool, is_raw=raw is not None):
                return self._injector.refuse(tool, arguments, *refusal)
            if problem:
                return self._injector.refuse(tool, arguments, "invalid_arguments", problem)
            try:
                return self._injector.call(tool, arguments, raw)
            except SandboxError as error:
                self.stop(Ending.SANDBOX_ERROR, str(error))

    def wait(self, seconds: float) -> None:
        with self._lock:
            self._raise_if_ended()
            self._injector.wait(seconds)

    def greet(self, text: str) -> None:
        """Record what the agent said before the customer's opening. Call it first, since steps move."""
        with self._lock:
            self._stop_if_too_long(text)
            if text.strip():
                self._events.insert(0, Message(speaker="agent", text=storable_text(text)))

    def stream(self, text: str) -> None:
        """Show the customer part of a turn, ahead of any later call. `say` ends the turn."""
        with self._lock:
            self._raise_if_ended()
            self._streamed.text += text[: MAX_MESSAGE_CHARACTERS + 1 - len(self._streamed.text)]
            self._stop_if_too_long(self._streamed.text)

    def say(self, text: str) -> str | None:
        with self._lock:
            self._raise_if_ended()
            self._turns += 1
            if self._turns > self._limits.turns + (1 if self._customer_gone else 0):
                self.stop(Ending.TURN_LIMIT, f"The agent spoke more than {self._limits.turns} times.")
            self._stop_if_too_long(text)
            if self._customer_gone:
                self.aside(text)
                return None
            said = self._record_turn(text)
            text = "\n".join(said.values())
            self._injector.wait(TURN_SECONDS)
            turn = self._customers_turn(partial(self._customer.reply, text, self.model_requests))
            if turn.heard and said:
                last = max(said)
                self._events[last] = self._events[last].model_copy(update={"heard": list(turn.heard)})
            while turn.resume:
                turn = self._customers_turn(partial(turn.resume, [self._use(each) for each in turn.uses]))
            if turn.text:
                self._events.append(
                    Message(speaker="customer", text=storable_text(turn.text), acts=turn.acts)
                )
            self._customer_gone = turn.leaves
            return None if turn.leaves else turn.text

    def have_customer_call(self, tool: str, arguments: dict[str, Any], request: str) -> CustomerCall | None:
        """For calibration agents. A ticket cannot be asked, so there the call is just made."""
        with self._lock:
            self._raise_if_ended()
            if self.is_ticket:
                return self._use(ToolUse(tool, storable(arguments), "agent"))
            return next((call for call in self.calls_on_hearing(request) if call.tool == tool), None)

    def calls_on_hearing(self, text: str) -> list[CustomerCall]:
        """Say it, and return what the customer did. Only for agents of the bench's own."""
        with self._lock:
            start = len(self._events)
            self.say(text)
            return [event for event in self._events[start:] if isinstance(event, CustomerCall)]

    def route(self, intent: str, risk: str | None) -> None:
        with self._lock:
            self._raise_if_ended()
            routing = Routing(intent=storable_text(intent[:200]), risk=risk)
            # Only the last of several in a row is kept, so that a loop of them cannot fill the history.
            if isinstance(self._events[-1], Routing):
                self._events.pop()
            self._events.append(routing)

    def aside(self, text: str, *, maybe_shown: bool = False, look_up: dict[str, str] | None = None) -> None:
        with self._lock:
            self._raise_if_ended()
            if text.strip():
                kept = storable_text(text[:MAX_MESSAGE_CHARACTERS])
                self._events.append(Aside(text=kept, maybe_shown=maybe_shown, look_up=storable(look_up)))

    def note_divergence(self, call: ToolCall) -> None:
        """Record that a replayed call got another result than it did in the recording."""
        if self.diverged_at is None:
            self.diverged_at = next(step for step, event in enumerate(self._events) if event is call)

    def end(self, ending: Ending, detail: str | None = None) -> None:
        """End the trial. Only the first ending counts, whatever the agent does afterwards."""
        with self._lock:
            self._record_turn()
            self._end = self._end or (ending, detail and storable_text(detail))

    def stop(self, ending: Ending, detail: str, *, halts: bool = False) -> NoReturn:
        self.halt = self.halt or (detail if halts else None)
        self.end(ending, detail)
        raise Stopped(detail)

    def close(self) -> tuple[Ending, str | None]:
        """How the trial ended. From now on, whatever the agent does raises `Stopped`."""
        self.end(Ending.CUSTOMER_LEFT if self._customer_gone else Ending.AGENT_DONE)
        assert self._end
        return self._end

    def _record_turn(self, last_words: str = "") -> dict[int, str]:
        """The agent's messages, by their steps. Half a sentence that a call cut off stays an aside."""
        said: dict[int, str] = {}
        for kept, text in zip_longest(self._before_calls, [*self._streamed.parts(), last_words]):
            if text.strip():
                step = len(self._events) if kept is None else kept
                message = Message(speaker="agent", text=storable_text(text), continues=bool(said))
                self._events[step : step + 1] = [message]
                said[step] = message.text
        self._streamed, self._before_calls = StreamedWords(), []
        return said

    def _customers_turn(self, take: Callable[[], Turn]) -> Turn:
        try:
            return take()
        except NoReply as failure:
            self.stop(*customer_failure(failure), halts=failure.halts)
        except Exception as error:
            self.stop(Ending.HARNESS_ERROR, f"The customer failed: {error!r}")

    def _use(self, use: ToolUse) -> CustomerCall:
        try:
            return self._injector.customer_call(use.tool, storable(use.arguments), use.prompted_by)
        except SandboxError as error:
            self.stop(Ending.SANDBOX_ERROR, str(error))

    def _stop_if_too_long(self, text: str) -> None:
        if len(text) > MAX_MESSAGE_CHARACTERS:
            self.stop(Ending.OUTPUT_LIMIT, f"A message had over {MAX_MESSAGE_CHARACTERS:,} characters.")

    def _raise_if_ended(self) -> None:
        if self._end:
            raise Stopped(self._end[1])


def customer_failure(failure: NoReply) -> tuple[Ending, str]:
    """For a model that failed while it spoke for the customer, or listened for it."""
    if failure.ending is Ending.JUDGE_ERROR:
        return Ending.JUDGE_ERROR, f"The reader failed: {failure.detail}"
    return Ending.CUSTOMER_ERROR, f"The customer's model failed: {failure.detail}"


def _storable_arguments(arguments: object) -> tuple[Any, str | None]:
    """The arguments as the history keeps them, and any reason why no tool can take them."""
    try:
        kept = storable(arguments)
    except (RecursionError, ValueError) as error:
        return None, f"The arguments cannot be sent as JSON: {error}."
    if len(encoded := to_json(kept)) > MAX_ARGUMENT_BYTES:
        start = encoded[:1000].decode(errors="ignore")
        return f"{start}…", f"The arguments exceed {MAX_ARGUMENT_BYTES:,} bytes."
    return kept, None if isinstance(kept, dict) else "The arguments are not a valid JSON object."
