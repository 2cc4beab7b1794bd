"""One trial: play it, judge it, and make its record."""

import time
import traceback
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, replace

from statewitness.agents.agent import Agent
from statewitness.baton import BATON
from statewitness.checks.verdict import Judgement, judge
from statewitness.customers.customer import Customer
from statewitness.history import Ending, History
from statewitness.judging.judge import Judge, Opinion, opinion_of
from statewitness.models.tape import Tape
from statewitness.runs.conversation import Conversation, Limits, Stopped
from statewitness.runs.line import Line
from statewitness.runs.record import Slot, Trial
from statewitness.runs.schedule import Schedule
from statewitness.runs.toolbox import Toolbox
from statewitness.scenario.faults import FaultRule
from statewitness.scenario.scenario import Scenario
from statewitness.storable import storable_text
from statewitness_sandbox.errors import SandboxError
from statewitness_sandbox.sandbox import Sandbox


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
    phrasing: str = "plain"
    toolbox: Toolbox | None = None
    """By default, all the domain's tools."""
    judge: Judge | None = None

    @property
    def swept(self) -> bool:
        return any(rule.swept for rule in self.faults)

    @property
    def limits(self) -> Limits:
        steps = self.scenario.file.steps
        return Limits(steps.max_calls if self.max_calls is None else self.max_calls, steps.max_turns)

    @property
    def variant(self) -> str:
        parts = [self.phrasing]
        if self.swept:
            parts += [str(rule) for rule in self.faults if rule.swept]
            parts += [f"without {rule}" for rule in self.scenario.faults if rule not in self.faults]
        return " + ".join(parts)

    @property
    def slot(self) -> Slot:
        return (self.agent.name, self.scenario.id, self.variant, self.trial)


def play(job: Job, sandbox: Sandbox, attempt: int = 0) -> Trial:
    """Never raises: whatever goes wrong is in the record."""
    with BATON.held() if job.agent.is_a_model else nullcontext():
        return _play(job, sandbox, attempt)


def _play(job: Job, sandbox: Sandbox, attempt: int) -> Trial:
    started, customer = time.perf_counter(), job.customer()
    history, conversation = _converse(job, customer, sandbox)
    seconds = round(time.perf_counter() - started, 4)
    ending, detail, opinion = history.ending, history.detail, Opinion([], [], None)
    try:
        opinion = opinion_of(job.judge, job.scenario, history)
        judgement = judge(job.scenario, history, opinion.results)
        if opinion.failure and judgement.verdict == "pass":
            judgement = replace(judgement, verdict="error", quality=None, cause="outside_dependency")
            ending, detail = Ending.JUDGE_ERROR, storable_text(opinion.failure)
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
        seconds=seconds,
        phrasing=job.phrasing,
        confined=job.agent.confined,
        customer_usage=customer.usage,
        judge_usage=opinion.usage,
        rulings=opinion.rulings,
        halt=(conversation.halt if conversation else None) or (opinion.failure if opinion.halts else None),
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
            conversation = Conversation(
                scenario,
                Line(world, schedule),
                customer,
                job.limits,
                job.toolbox or Toolbox.of(scenario),
                job.tape,
            )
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
