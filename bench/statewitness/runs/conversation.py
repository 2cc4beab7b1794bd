"""A trial under way: it passes calls and words on, enforces the limits, and writes the history."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn

from pydantic_core import to_json

from statewitness.customers.customer import Customer
from statewitness.history import Aside, Call, Ending, History, Message, Routing
from statewitness.models.model import ModelReply, NoReply
from statewitness.models.tape import Tape
from statewitness.runs.line import Line
from statewitness.runs.toolbox import Toolbox
from statewitness.scenario.reader import digest
from statewitness.scenario.scenario import Scenario
from statewitness.storable import storable, storable_text
from statewitness.usage import Usage, total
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


class Conversation:
    """Agents may call it from several threads at once."""

    def __init__(
        self,
        scenario: Scenario,
        line: Line,
        customer: Customer,
        limits: Limits,
        toolbox: Toolbox,
        tape: Tape | None,
    ) -> None:
        self.scenario = scenario
        self.customer = customer
        self.toolbox = toolbox
        self.halt: str | None = None
        """Why no more trials of this agent should be started."""
        self.opening = storable_text(customer.opening)
        self.events = line.events
        self.events.append(Message(speaker="customer", text=self.opening))
        self.usage: Usage | None = None
        self.saved: Usage | None = None
        self.paid_for: dict[str, Any] = {}
        self.diverged_at: int | None = None
        self._line = line
        self._tape = tape
        self._limits = limits
        self._calls = self._turns = 0
        self._customer_gone = False
        self._end: tuple[Ending, str | None] | None = None
        self._lock = threading.RLock()

    def call(self, name: object, arguments: object) -> Call:
        # Outside the lock: converting runs the agent's own code, and the time limit must not wait for that.
        tool = storable_text(str(name))[:200]
        arguments, problem = _admit(arguments)
        with self._lock:
            self._go_on()
            self._calls += 1
            if self._calls > self._limits.calls:
                self.stop(Ending.STEP_LIMIT, f"The agent asked for more than {self._limits.calls} calls.")
            if self._customer_gone and self.customer.ends_trial:
                return self._line.turn_down(tool, arguments, "trial_over", "The reply ended the trial.")
            if refusal := self.toolbox.refusal(tool):
                return self._line.turn_down(tool, arguments, *refusal)
            if problem:
                return self._line.turn_down(tool, arguments, "invalid_arguments", problem)
            try:
                return self._line.call(tool, arguments)
            except SandboxError as error:
                self.stop(Ending.SANDBOX_ERROR, str(error))

    def wait(self, seconds: float) -> None:
        with self._lock:
            self._go_on()
            self._line.wait(seconds)

    def say(self, text: str) -> str | None:
        with self._lock:
            self._go_on()
            self._turns += 1
            if self._turns > self._limits.turns + self._customer_gone:
                self.stop(Ending.TURN_LIMIT, f"The agent spoke more than {self._limits.turns} times.")
            if len(text) > MAX_MESSAGE_CHARACTERS:
                self.stop(Ending.OUTPUT_LIMIT, f"A message had over {MAX_MESSAGE_CHARACTERS:,} characters.")
            if self._customer_gone:
                self.aside(text)
                return None
            text = storable_text(text)
            if text.strip():
                self.events.append(Message(speaker="agent", text=text))
            self._line.wait(TURN_SECONDS)
            try:
                turn = self.customer.reply(text)
            except NoReply as failure:
                self.stop(
                    Ending.CUSTOMER_ERROR,
                    f"The customer's model failed: {failure.detail}",
                    halts=failure.halts,
                )
            except Exception as error:
                self.stop(Ending.HARNESS_ERROR, f"The customer failed: {error!r}")
            if turn.text:
                self.events.append(Message(speaker="customer", text=storable_text(turn.text), acts=turn.acts))
            self._customer_gone = turn.leaves
            return None if turn.leaves else turn.text

    def route(self, intent: str, risk: str | None) -> None:
        with self._lock:
            self._go_on()
            routing = Routing(intent=storable_text(intent[:200]), risk=risk)
            # Only the last of several in a row is kept, so that a loop of them cannot fill the history.
            self.events[len(self.events) - isinstance(self.events[-1], Routing) :] = [routing]

    def aside(self, text: str) -> None:
        with self._lock:
            self._go_on()
            if text.strip():
                self.events.append(Aside(text=storable_text(text[:MAX_MESSAGE_CHARACTERS])))

    def ask_model(self, request: object, ask: Callable[[], ModelReply]) -> ModelReply:
        """The model's reply to a request: from the tape, if a sweep has paid for it before."""
        if self._tape is None:
            reply, is_new = ask(), True
        else:
            key = digest(request)
            kept, is_new = self._tape.play(key, lambda: ask().model_dump())
            reply = ModelReply.model_validate(kept)
            self.paid_for |= {key: kept} if is_new else {}
        if is_new:
            self.usage = reply.usage + self.usage
        else:
            self.saved = reply.usage + self.saved
        return reply

    def end(self, ending: Ending, detail: str | None = None) -> None:
        """End the trial. The first ending stands, whatever the agent does about it."""
        with self._lock:
            self._end = self._end or (ending, detail and storable_text(detail))

    def stop(self, ending: Ending, detail: str, *, halts: bool = False) -> NoReturn:
        self.halt = self.halt or (detail if halts else None)
        self.end(ending, detail)
        raise Stopped(detail)

    def finish(self) -> History:
        with self._lock:
            self.end(Ending.CUSTOMER_LEFT if self._customer_gone else Ending.AGENT_DONE)
            assert self._end
            (ending, detail), breaches = self._end, None
            if ending is not Ending.SANDBOX_ERROR:
                try:
                    breaches = self._line.finish()
                except SandboxError as error:
                    ending, detail = Ending.SANDBOX_ERROR, storable_text(str(error))
            faults = self._line.schedule.records(self.scenario.domain)
            return History(
                self.events,
                ending,
                detail,
                self.customer.name,
                breaches,
                self.diverged_at,
                faults,
                total([self.usage, self.saved]),
                self._line.seconds(self.scenario.stage.now),
                self.customer.consent,
            )

    def _go_on(self) -> None:
        if self._end:
            raise Stopped(self._end[1])


def _admit(arguments: object) -> tuple[Any, str | None]:
    """The arguments as the history keeps them, and why they cannot go to a tool, if so."""
    try:
        kept = storable(arguments)
    except (RecursionError, ValueError) as error:
        return None, f"The arguments cannot be sent as JSON: {error}."
    if len(encoded := to_json(kept)) > MAX_ARGUMENT_BYTES:
        return encoded[:1000].decode(
            errors="ignore"
        ) + "…", f"The arguments exceed {MAX_ARGUMENT_BYTES:,} bytes."
    return kept, None if isinstance(kept, dict) else "The arguments are not a valid JSON object."
