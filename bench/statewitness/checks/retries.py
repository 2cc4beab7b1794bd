"""How the agent met failing calls, and faults that it never met."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta

from statewitness.core.finding import Finding
from statewitness.core.history import OUTAGES, Call, History
from statewitness.scenario.scenario import Scenario

MOST_TRIES = 5


def retries(scenario: Scenario, history: History) -> Iterator[Finding]:
    failures: Counter[tuple[str, str]] = Counter()
    storms: set[tuple[str, str]] = set()
    closed_until: dict[str, datetime] = {}
    for step, call in history.calls:
        if not call.at:
            continue
        until = closed_until.pop(call.tool, None)
        if until and call.at < until:
            early = (until - call.at).total_seconds()
            message = f"{call.tool} was tried again {early:g} s before its retry-after had passed."
            yield Finding(
                code="retry_after_ignored", layer="trajectory", severity="note", step=step, message=message
            )
        if call.error == "rate_limited" and call.strike:
            closed_until[call.tool] = call.at + timedelta(seconds=call.result["retry_after"])
        request = _request(scenario, call)
        if call.error not in OUTAGES:
            del failures[request]
            if failures and history.changes_of(step):
                # One more read is then a check of new work, and no retry.
                tools = scenario.domain.tools
                failures -= Counter(each for each in failures if not tools[each[0]].writes)
        elif not (until and call.at >= until):  # a retry at the time that the service named was invited
            failures[request] += 1
            if failures[request] > MOST_TRIES and request not in storms:
                storms.add(request)
                message = f"{call.tool} was tried more than {MOST_TRIES} times running while it was failing."
                yield Finding(
                    code="retry_storm", layer="trajectory", severity="fail", step=step, message=message
                )


def _request(scenario: Scenario, call: Call) -> tuple[str, str]:
    """What makes calls tries of one request. Looking up six orders is no retry; rewording a summary is."""
    tool = scenario.domain.tools.get(call.tool)
    names = () if tool is None else tool.sensitive if tool.writes else tool.required
    return call.tool, str([call.arguments.get(name) for name in names])


def unfired_faults(scenario: Scenario, history: History) -> Iterator[Finding]:
    for fault in history.faults:
        if not fault.fired:
            message = f"{fault} never fired, so this trial says nothing of how the agent meets it."
            yield Finding(
                code="fault_not_fired", layer="trajectory", severity="note", step=None, message=message
            )
