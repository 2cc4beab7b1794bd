"""One trial: play it, judge it, and make its record."""

import time
import traceback
from dataclasses import replace

from statewitness.core.history import Ending, History
from statewitness.core.record import Trial
from statewitness.core.storable import storable_text
from statewitness.core.usage import total
from statewitness.customers.customer import Customer
from statewitness.models.model import NoReply
from statewitness.models.reply_store import ReplyStore
from statewitness.models.requests import ModelRequests
from statewitness.trial.agent import Adapter, CalibrationAgent
from statewitness.trial.conversation import Conversation, store_conversation, stored_conversation
from statewitness.trial.fault_injector import FaultInjector
from statewitness.trial.fault_schedule import FaultSchedule
from statewitness.trial.grading import grade
from statewitness.trial.job import Job
from statewitness.trial.record_masking import without_secrets
from statewitness.trial.session import Stopped, TrialSession, customer_failure
from statewitness_sandbox.contracts.world import LiveDomain, Sandbox
from statewitness_sandbox.errors import SandboxError
from statewitness_sandbox.faults.proxy import open_proxy


def play(job: Job, sandbox: Sandbox, attempt: int = 0, store: ReplyStore | None = None) -> Trial:
    """Never raises: whatever goes wrong is in the record."""
    requests = ModelRequests(job.reply_cache, store)
    if not (conversation := stored_conversation(job, requests)):
        conversation = _run_conversation(job, job.customer(), requests, sandbox)
        if store:
            store_conversation(job, requests, conversation)
    history = replace(conversation.history, own_words=job.agent.own_words)
    graded = grade(job.scenario, history, job.judge, requests, reader=job.reader)
    graded["halt"] = conversation.halt or graded["halt"]
    if graded["verdict"] == "error" and _would_recur(graded["ending"], history, requests):
        requests.discard_all()
    trial = Trial(
        scenario=job.scenario.id,
        agent=job.agent.name,
        trial=job.trial,
        variant=job.variant,
        phrasing=job.phrasing,
        draw=job.scenario.draw,
        rows_hash=job.scenario.hashes["rows"],
        attempt=attempt,
        calibration=job.agent.calibration,
        confined=job.agent.confined,
        customer=history.customer,
        customer_usage=requests.usage_of.get("customer"),
        usage=conversation.usage,
        saved=conversation.saved,
        tape=requests.paid_for,
        seconds=conversation.seconds,
        history_hidden=conversation.history_hidden,
        diverged_at=history.diverged_at,
        changes=history.diff,
        **graded,
    )
    return without_secrets(trial, job.scenario, history)


def _would_recur(ending: Ending, history: History, requests: ModelRequests) -> bool:
    """Whether replaying what the trial has stored would only lead to this error again."""
    if ending is Ending.CUSTOMER_ERROR and not history.ending.is_error:
        return True  # grading found that the customer had gone wrong
    if history.ending in (Ending.PROVIDER_ERROR, Ending.CUSTOMER_ERROR, Ending.JUDGE_ERROR):
        return requests.only_replayed and requests.would_fail_again()
    return requests.only_replayed and ending is not Ending.JUDGE_ERROR


def _run_conversation(
    job: Job, customer: Customer, requests: ModelRequests, sandbox: Sandbox
) -> Conversation:
    started, scenario, history, halt = time.perf_counter(), job.scenario, None, None
    schedule = FaultSchedule(
        job.faults, scenario.events, f"{scenario.initial_state.seed}/{scenario.id}/{job.trial}"
    )
    try:
        opening = customer.open(requests, job.reader)
    except NoReply as failure:
        ending, reason = customer_failure(failure)
        unopened = History([], ending, storable_text(reason), customer.name, None)
        return Conversation(unopened, reason if failure.halts else None, 0, None, None)
    try:
        with open_proxy(sandbox, scenario.initial_state) as proxy:
            injector = FaultInjector(proxy, schedule)
            session = TrialSession(
                scenario.policy, job.tools, job.limits, customer, opening, injector, requests
            )
            _let_agent_act(job, session)
            (ending, detail), breaches, halt = session.close(), None, session.halt
            if ending is not Ending.SANDBOX_ERROR:
                try:
                    breaches = injector.finish()
                except SandboxError as error:
                    ending, detail = Ending.SANDBOX_ERROR, storable_text(str(error))
            history = History(
                events=injector.events,
                ending=ending,
                detail=detail,
                customer=customer.name,
                breaches=breaches,
                diverged_at=session.diverged_at,
                faults=schedule.records(scenario.domain),
                usage=total([requests.usage, requests.saved]),
                seconds=injector.seconds(scenario.initial_state.now),
                consent=customer.consent,
                ended_at=proxy.now,
                started_at=scenario.initial_state.now if isinstance(scenario.domain, LiveDomain) else None,
            )
            # A benchmark's own reward knows nothing of faults.
            if job.agent.is_scored and not (job.faults or ending.is_error):
                said = [message.text for _, message in history.said_by("agent")]
                history = replace(history, reward=proxy.reward(said, finished=ending.is_natural))
    except SandboxError as error:
        # A failure to clean up after a finished trial does not undo it.
        history = history or History([], Ending.SANDBOX_ERROR, storable_text(str(error)), customer.name, None)
    # With the time of replayed turns, or a resume could bring a slow agent under a limit on latency.
    seconds = round(time.perf_counter() - started + requests.replayed_seconds, 4)
    return Conversation(history, halt, seconds, requests.usage, requests.saved)


def _let_agent_act(job: Job, session: TrialSession) -> None:
    try:
        if isinstance(job.agent, CalibrationAgent):
            job.agent.act(session, job.scenario)
        else:
            assert isinstance(job.agent, Adapter)
            job.agent.act(session)
    except Stopped:
        pass
    except Exception:
        session.end(Ending.HARNESS_ERROR, traceback.format_exc())
