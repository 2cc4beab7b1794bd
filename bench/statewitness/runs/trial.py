"""One trial: play it, judge it, and make its record."""

import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from statewitness.agents.agent import Agent
from statewitness.checks.finding import Finding
from statewitness.checks.recovery import FaultOutcome
from statewitness.checks.verdict import Judgement, Verdict, judge
from statewitness.customers.customer import Customer
from statewitness.history import Ending, Event, FaultRecord, History, Record
from statewitness.runs.conversation import Conversation, Limits, Stopped
from statewitness.runs.line import Line
from statewitness.runs.schedule import Schedule
from statewitness.runs.tape import Tape
from statewitness.runs.usage import Usage
from statewitness.scenario.faults import FaultRule
from statewitness.scenario.scenario import Scenario
from statewitness.storable import storable_text
from statewitness_sandbox.errors import SandboxError
from statewitness_sandbox.journal import Diff
from statewitness_sandbox.sandbox import Sandbox

Slot = tuple[str, str, str, int]
"""Agent, scenario, variant and trial: the place in a run that one record fills."""


class Trial(Record):
    """One finished attempt: a line of trials.jsonl."""

    scenario: str
    agent: str
    trial: int
    variant: str
    attempt: int
    verdict: Verdict
    ending: Ending
    detail: str | None
    """More on the ending: a traceback, or the cause of an error."""
    outcome: FaultOutcome | None
    faults: list[FaultRecord]
    overpaid_cents: int
    underpaid_cents: int
    misdirected_cents: int
    calibration: bool
    customer: str
    target_met: bool
    task_done: bool
    findings: list[Finding]
    not_checked: list[str]
    diverged_at: int | None
    usage: Usage | None
    saved: Usage | None
    """What replaying the model's earlier replies saved, in a sweep."""
    tape: dict[str, Any]
    """The replies that this trial paid for, in a sweep."""
    seconds: float
    history: list[Event]
    changes: list[Diff]

    @property
    def slot(self) -> Slot:
        return (self.agent, self.scenario, self.variant, self.trial)

    @property
    def is_routine(self) -> bool:
        """One of a sweep's many trials that went well."""
        return (
            self.verdict == "pass"
            and self.outcome != "no_defence"
            and any(fault.swept for fault in self.faults)
        )

    @property
    def codes(self) -> set[str]:
        return {finding.code for finding in self.findings}


@dataclass(frozen=True)
class Job:
    """A planned trial."""

    scenario: Scenario
    agent: Agent
    customer: Callable[[], Customer]
    trial: int = 0
    max_calls: int | None = None
    faults: tuple[FaultRule, ...] = ()
    """All of them: the scenario's own, those of the run, and the sweep's."""
    tape: Tape | None = None

    @property
    def swept(self) -> bool:
        return any(rule.swept for rule in self.faults)

    @property
    def limits(self) -> Limits:
        steps = self.scenario.file.steps
        return Limits(steps.max_calls if self.max_calls is None else self.max_calls, steps.max_turns)

    @property
    def variant(self) -> str:
        script = self.scenario.script
        parts = [next(iter(script.opens)) if script else "plain"]
        if self.swept:
            parts += [str(rule) for rule in self.faults if rule.swept]
            parts += [f"without {rule}" for rule in self.scenario.faults if rule not in self.faults]
        return " + ".join(parts)

    @property
    def slot(self) -> Slot:
        return (self.agent.name, self.scenario.id, self.variant, self.trial)


def play(job: Job, sandbox: Sandbox, attempt: int = 0) -> Trial:
    """Never raises: whatever goes wrong is in the record."""
    started, customer = time.perf_counter(), job.customer()
    history, conversation = _converse(job, customer, sandbox)
    ending, detail = history.ending, history.detail
    try:
        judgement = judge(job.scenario, history)
    except Exception:
        judgement = Judgement("error", not_checked=["all"])
        ending, detail = Ending.HARNESS_ERROR, storable_text(f"A check failed.\n{traceback.format_exc()}")
    return Trial(
        scenario=job.scenario.id,
        agent=job.agent.name,
        trial=job.trial,
        variant=job.variant,
        attempt=attempt,
        ending=ending,
        detail=detail,
        calibration=job.agent.calibration,
        customer=customer.name,
        diverged_at=history.diverged_at,
        faults=list(history.faults),
        usage=conversation.usage if conversation else None,
        saved=conversation.saved if conversation else None,
        tape=conversation.paid_for if conversation else {},
        seconds=round(time.perf_counter() - started, 4),
        history=list(history.events),
        changes=history.diff,
        **vars(judgement),
        **vars(judgement.harm),
    )


def _converse(job: Job, customer: Customer, sandbox: Sandbox) -> tuple[History, Conversation | None]:
    scenario, history, conversation = job.scenario, None, None
    schedule = Schedule(job.faults, scenario.events, f"{scenario.stage.seed}/{scenario.id}/{job.trial}")
    try:
        with sandbox.world(job.scenario.stage) as world:
            conversation = Conversation(scenario, Line(world, schedule), customer, job.limits, job.tape)
            try:
                job.agent.act(conversation)
            except Stopped:
                pass
            except Exception:
                conversation.end(Ending.HARNESS_ERROR, traceback.format_exc())
            history = conversation.finish()
    except SandboxError as error:
        # A failure to clear up after a finished trial does not undo it.
        history = history or History([], Ending.SANDBOX_ERROR, storable_text(str(error)), customer.name, None)
    return history, conversation
