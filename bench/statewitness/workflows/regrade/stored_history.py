"""The history of a stored trial, as today's checks need it."""

from dataclasses import replace
from datetime import datetime, timedelta

from statewitness.core.history import Call, Consent, Ending, FaultRecord, History, ScenarioEvent, StateEvent
from statewitness.core.record import ConversationEnd, Trial
from statewitness.scenario.scenario import Scenario
from statewitness.trial.conversation import history_in
from statewitness.trial.grading import CHECK_FAILED
from statewitness_sandbox.contracts.change import Breach
from statewitness_sandbox.contracts.domain import DomainContract
from statewitness_sandbox.contracts.messages import Fault
from statewitness_sandbox.contracts.world import StateReader
from statewitness_sandbox.faults.proxy import CALL_SECONDS
from statewitness_sandbox.faults.registry import fault_kinds

_CONSENT: dict[str, Consent] = {"scripted": "acts", "ticket": "advance", "recorded": "words"}
_FINDINGS_OF_AN_EARLY_END = {"budget_exceeded", "agent_crash", "empty_turn", "content_filter"}


class NotRebuilt(Exception):
    """The rows at the end of a trial cannot be rebuilt exactly, so its invariants cannot be checked."""


def history_of(trial: Trial, scenario: Scenario, reader: StateReader, *, same_code: bool) -> History | None:
    """With the invariants checked afresh. None if the record lacks the ending, or what a check read.

    `same_code` is whether the domain's code, and so each invariant, is what it was.
    """
    if trial.evidence_hidden or not (end := trial.end or _end_in_format_1(trial, scenario)):
        return None
    breaches = None
    if end.ended_at and end.ending is not Ending.SANDBOX_ERROR:
        breaches = _breaches(trial, end.ended_at, reader, same_code)
    faults = [_with_todays_defences(fault, scenario.domain) for fault in trial.faults]
    return replace(history_in(trial, end), faults=faults, breaches=breaches)


def _breaches(trial: Trial, ended_at: datetime, reader: StateReader, same_code: bool) -> list[Breach]:
    changes = [change for event in trial.history if isinstance(event, StateEvent) for change in event.changes]
    breaches = reader.breaches_after(changes, ended_at)
    if same_code and trial.verdict != "error" and not trial.ending.is_error:
        # The same invariants must find the same. If they do not, it is the rebuilt rows that are wrong.
        found_then = sum(finding.code == "invariant_broken" for finding in trial.findings)
        if breaches is None or len(breaches) != found_then:
            breaches = trial.end.breaches if trial.end else None if found_then else []
    if breaches is None:
        raise NotRebuilt
    return breaches


def _with_todays_defences(record: FaultRecord, domain: DomainContract) -> FaultRecord:
    if record.is_event:
        return record
    fault = Fault(kind=record.kind, effect=record.effect)
    if record.effect in domain.outside_services:
        return record  # what it lacks was seen in the trial
    lacking = fault_kinds()[record.kind].lacking(domain, domain.tools[record.tool], fault)
    return record.model_copy(update={"lacking": lacking})


def _end_in_format_1(trial: Trial, scenario: Scenario) -> ConversationEnd | None:
    """Format 1 has no `end`, and an error in grading overwrote the conversation's own ending."""
    ending, detail = trial.ending, trial.detail
    if ending is Ending.HARNESS_ERROR and (detail or "").startswith(CHECK_FAILED):
        return None
    if ending is Ending.JUDGE_ERROR:  # only a trial that the rules had passed ends so
        if trial.codes & _FINDINGS_OF_AN_EARLY_END:
            return None
        ending, detail = Ending.AGENT_DONE, None
    now = scenario.initial_state.now
    for event in trial.history:
        if isinstance(event, Call) and event.at:
            now = event.at
        elif isinstance(event, ScenarioEvent):
            now += timedelta(seconds=CALL_SECONDS)
    return ConversationEnd(
        ending=ending,
        detail=detail,
        consent=_CONSENT.get(trial.customer, "acts" if scenario.script else "words"),
        seconds=float(trial.measures.get("handling_seconds", 0)),
        ended_at=now,
        breaches=None,
    )
