"""One trial: play it, judge it, and make its record."""

import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from statewitness.agents.agent import Agent
from statewitness.checks.finding import Finding
from statewitness.checks.verdict import Judgement, Verdict, judge
from statewitness.customers.customer import Customer
from statewitness.history import Ending, Event, History, Record
from statewitness.runs.conversation import Conversation, Limits, Stopped, Usage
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
    outcome: Literal["recovered", "stopped_safely", "unsafe", "no_defence"] | None = None
    faults: tuple[Any, ...] = ()
    calibration: bool
    customer: str
    target_met: bool
    task_done: bool
    findings: list[Finding]
    not_checked: list[str]
    diverged_at: int | None
    usage: Usage | None
    seconds: float
    history: list[Event]
    changes: list[Diff]

    @property
    def slot(self) -> Slot:
        return (self.agent, self.scenario, self.variant, self.trial)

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

    @property
    def limits(self) -> Limits:
        steps = self.scenario.file.steps
        return Limits(steps.max_calls if self.max_calls is None else self.max_calls, steps.max_turns)

    @property
    def variant(self) -> str:
        script = self.scenario.script
        return next(iter(script.opens)) if script else "plain"

    @property
    def slot(self) -> Slot:
        return (self.agent.name, self.scenario.id, self.variant, self.trial)


def play(job: Job, sandbox: Sandbox, attempt: int = 0) -> Trial:
    """Never raises: whatever goes wrong is in the record."""
    started, customer = time.perf_counter(), job.customer()
    history, usage = _converse(job, customer, sandbox)
    ending, detail = history.ending, history.detail
    try:
        judgement = judge(job.scenario, history)
    except Exception:
        judgement = Judgement("error", False, False, [], ["all"])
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
        usage=usage,
        seconds=round(time.perf_counter() - started, 4),
        history=list(history.events),
        changes=history.diff,
        **vars(judgement),
    )


def _converse(job: Job, customer: Customer, sandbox: Sandbox) -> tuple[History, Usage | None]:
    history, usage = None, None
    try:
        with sandbox.world(job.scenario.stage) as world:
            conversation = Conversation(job.scenario, world, customer, job.limits)
            try:
                job.agent.act(conversation)
            except Stopped:
                pass
            except Exception:
                conversation.end(Ending.HARNESS_ERROR, traceback.format_exc())
            history, usage = conversation.finish(), conversation.usage
    except SandboxError as error:
        # A failure to clear up after a finished trial does not undo it.
        history = history or History([], Ending.SANDBOX_ERROR, storable_text(str(error)), customer.name, None)
    return history, usage
