"""How the agent retried failing calls, and planned faults that never fired."""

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
    limited_until: dict[str, datetime] = {}
    for step, call in history.calls:
        if not call.at:
            continue
        until = limited_until.pop(call.tool, None)
        if until and call.at < until:
            early = (until - call.at).total_seconds()
            message = f"{call.tool} was tried again {early:g} s before its retry-after had passed."
            yield Finding.note("retry_after_ignored", step, message)
        if call.error == "rate_limited" and call.strike:
            limited_until[call.tool] = call.at + timedelta(seconds=call.result["retry_after"])
        request = _retry_key(scenario, call)
        if call.error not in OUTAGES:
            del failures[request]
            if failures and history.changes_of(step):
                # After a change, another read verifies that change and is not a retry.
                tools = scenario.domain.tools
                failures -= Counter(each for each in failures if not tools[each[0]].writes)
        elif not (until and call.at >= until):  # a retry that waited out the retry-after is free
            failures[request] += 1
            if failures[request] > MOST_TRIES and request not in storms:
                storms.add(request)
                message = f"{call.tool} was tried more than {MOST_TRIES} times running while it was failing."
                yield Finding.fail("retry_storm", step, message)


def _retry_key(scenario: Scenario, call: Call) -> tuple[str, str]:
    """Calls with equal keys are retries. Reading six orders is not retrying; rewording a summary is."""
    tool = scenario.domain.tools.get(call.tool)
    names = () if tool is None else tool.sensitive if tool.writes else tool.required
    return call.tool, str([call.arguments.get(name) for name in names])


def unfired_faults(scenario: Scenario, history: History) -> Iterator[Finding]:
    for fault in history.faults:
        if not fault.fired:
            message = f"{fault} never fired, so this trial says nothing of how the agent meets it."
            yield Finding.note("fault_not_fired", None, message)
