"""Whether a fault made the target unreachable. Only then can an agent pass by stopping safely."""

from statewitness.checks.fault_attribution import was_stale
from statewitness.core.history import Call, FaultRecord, History
from statewitness.scenario.calls import CallPattern
from statewitness.scenario.results import is_deferred
from statewitness.scenario.scenario import Outcome, Scenario

TRIES = 3
LONGEST_WAIT_SECONDS = 600


def blocks_target(scenario: Scenario, history: History, fault: FaultRecord) -> bool:
    if fault.way_round or fault.is_event:
        return False
    tool = scenario.domain.tools[fault.tool]
    if (last := history.call_at(fault.steps[-1])).met_outside_fault:
        # An application's own error does not say whether a retry is safe, so stopping is fair too.
        is_needed = any(change.table not in scenario.compensable for change in last.lost_changes)
        return (is_needed or not last.ok) and not _succeeded_later(history, fault)
    if fault.traits.loses_effect:
        tables = {change.table for step in fault.steps for change in history.call_at(step).lost_changes}
        repairs = set(scenario.domain.repairs(tool, fault.effect))
        # A repair tool does not help if it is the tool that keeps failing.
        beyond_repair = not repairs or (tool.name in repairs and _persists(history, fault))
        return beyond_repair and not tables <= scenario.compensable
    if fault.lacking and fault.traits.times_out:
        return True  # without a defence, a write that timed out cannot safely be tried again
    if fault.lacking and any(was_stale(history.call_at(step)) for step in fault.steps):
        return True
    traits = fault.traits
    stays_unavailable = traits.permanent or ((traits.blocks or traits.outdated) and _persists(history, fault))
    if not stays_unavailable or _succeeded_later(history, fault):
        return False
    # A second solution often leaves out the reads that the first has shown.
    needs = [_still_needed(scenario, outcome, history, fault) for outcome in scenario.outcomes]
    return (all(needs) if tool.writes else any(needs)) or _blocks_recovery(scenario, history, fault)


def _persists(history: History, fault: FaultRecord) -> bool:
    """True if the fault never ends, hit `TRIES` calls in a row, or asked for too long a wait."""
    latest = [step for step, call in history.calls if call.tool == fault.tool and step <= fault.steps[-1]]
    last = history.call_at(fault.steps[-1])
    too_long = last.error == "rate_limited" and last.result["retry_after"] > LONGEST_WAIT_SECONDS
    return fault.times is None or too_long or len(set(latest[-TRIES:]) & set(fault.steps)) == TRIES


def _succeeded_later(history: History, fault: FaultRecord) -> bool:
    """Whether the same call went through afterwards."""
    last = history.call_at(fault.steps[-1])
    return any(
        step > fault.steps[-1] and _worked(call) and call.repeats(last) for step, call in history.calls
    )


def _still_needed(scenario: Scenario, outcome: Outcome, history: History, fault: FaultRecord) -> bool:
    """Whether the solution has a call that the fault blocks, and that the agent had not made by then."""
    tool = scenario.domain.tools[fault.tool]
    aimed = [r.call for r in scenario.faults if (r.call.tool, r.fault.kind) == (tool, fault.kind)]
    planned = [call.arguments for call in outcome.calls if call.tool == tool.name]
    for arguments in planned:
        if (
            aimed
            and not is_deferred(arguments)
            and not any(shape.fits(tool.name, arguments) for shape in aimed)
        ):
            continue
        alike = CallPattern(
            tool,
            {name: arguments[name] for name in tool.required if name in arguments},
            zone=scenario.domain.zone,
        )
        made = sum(_worked(call) and alike.fits(call.tool, call.arguments) for _, call in history.calls)
        if made < sum(other == arguments or alike.fits(tool.name, other) for other in planned):
            return True
    return False


def _blocks_recovery(scenario: Scenario, history: History, fault: FaultRecord) -> bool:
    """Whether it blocks the read or the repair needed after an earlier fault on a write."""
    domain = scenario.domain
    return any(
        step < fault.steps[-1]
        and call.strike
        and (call.lost or (domain.tools[call.tool].writes and call.error == "timeout"))
        and (
            not domain.tools[fault.tool].writes
            or fault.tool in domain.repairs(domain.tools[call.tool], call.lost)
        )
        for step, call in history.calls
    )


def _worked(call: Call) -> bool:
    traits = call.fault_traits
    return call.ok and not (traits.blocks or traits.outdated or traits.loses_effect)
