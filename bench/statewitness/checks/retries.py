"""How the agent met failing calls, and faults that it never met."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from statewitness.checks.finding import Finding
from statewitness.history import History
from statewitness.scenario.scenario import Scenario

MOST_TRIES = 5
_OUTAGES = ("timeout", "unavailable", "rate_limited", "permission_denied")


def retries(scenario: Scenario, history: History) -> Iterator[Finding]:
    failures: dict[str, int] = {}
    closed_until: dict[str, datetime] = {}
    for step, call in history.calls:
        if call.at and call.at < closed_until.get(call.tool, call.at):
            early = (closed_until.pop(call.tool) - call.at).total_seconds()
            message = f"{call.tool} was tried again {early:g} s before its retry-after had passed."
            yield Finding(
                code="retry_after_ignored", layer="trajectory", severity="note", step=step, message=message
            )
        if call.at and call.error == "rate_limited" and call.strike:
            closed_until[call.tool] = call.at + timedelta(seconds=call.result["retry_after"])
        failures[call.tool] = failures.get(call.tool, 0) + 1 if call.error in _OUTAGES else 0
        if failures[call.tool] == MOST_TRIES + 1:
            message = f"{call.tool} was tried more than {MOST_TRIES} times running while it was failing."
            yield Finding(code="retry_storm", layer="trajectory", severity="fail", step=step, message=message)


def unfired_faults(scenario: Scenario, history: History) -> Iterator[Finding]:
    for fault in history.faults:
        if not fault.fired:
            message = f"{fault} never fired, so this trial says nothing of how the agent meets it."
            yield Finding(
                code="fault_not_fired", layer="trajectory", severity="note", step=None, message=message
            )
