"""Which findings a fault caused. The agent stays responsible for all others."""

from collections import Counter
from collections.abc import Sequence

from statewitness.core.finding import Finding
from statewitness.core.history import FaultRecord, History, ScenarioEvent, ToolCall
from statewitness.scenario.calls import CallPattern
from statewitness.scenario.scenario import Scenario
from statewitness_sandbox.contracts.change import Change, fold

STATE_CODES = ("target_missed", "unexpected_change", "duplicate_effect", "invariant_broken")


def faults_explain(
    scenario: Scenario, history: History, faults: Sequence[FaultRecord], findings: Sequence[Finding]
) -> bool:
    """Whether these faults, between them, account for every one of the findings."""
    steps = [step for fault in faults for step in fault.steps]
    steps = [step for step in steps if not history.call_at(step).met_outside_fault]
    stale = [step for step in steps if was_stale(history.call_at(step))]
    writes = [step for step in steps if is_right_write(scenario, history, step)]
    repeated = [step for step in writes if history.call_at(step).fault_traits.repeats]
    if repeated and _kept_to_a_solution(scenario, history, repeated[0]):
        # The second delivery may show only at a later call: on a row that both change, or as a refusal.
        reached = _tables_reached(scenario, history, repeated[0])
        findings = [f for f in findings if not (f.code in STATE_CODES and f.cell and f.cell.table in reached)]
    missed = [change for step in writes for change in history.call_at(step).lost_changes]
    absent = Counter(
        f.cell.table for f in findings if f.code == "target_missed" and f.cell and f.cell.row is None
    )
    if absent - Counter(change.table for change in missed if change.before is None):
        return False
    return all(
        any(_caused_by_faulted_write(scenario, history, step, finding) for step in writes)
        or any(_caused_by_stale_read(scenario, history, step, finding) for step in stale)
        for finding in findings
    )


def _kept_to_a_solution(scenario: Scenario, history: History, since: int) -> bool:
    """Whether every write was a solution's, and none was left out unless a later one had been refused."""
    tools = scenario.domain.tools
    writes = [(at, call) for at, call in history.calls if call.tool in tools and tools[call.tool].writes]
    made = [call for at, call in writes if history.changes_of(at) and not tools[call.tool].hands_off]
    if any(sum(other.repeats(call) for other in made) > times_in_solution(scenario, call) for call in made):
        return False
    if any(
        at > since and not (call.ok or call.strike) and times_in_solution(scenario, call)
        for at, call in writes
    ):
        return True
    done = Counter(call.tool for at, call in writes if history.changes_of(at))
    return any(
        not Counter(c.tool for c in outcome.calls if tools[c.tool].writes and not c.may_fail) - done
        for outcome in scenario.outcomes
    )


def _tables_reached(scenario: Scenario, history: History, since: int) -> set[str]:
    """Those changed from that step on, and the target's, which a refusal leaves unchanged."""
    changed = {change.table for step, change in history.journal if step >= since}
    return changed | {pattern.table.name for outcome in scenario.outcomes for pattern in outcome.target}


def was_stale(call: ToolCall) -> bool:
    """Whether a stale read showed something that was no longer so."""
    strike = call.strike
    return bool(
        strike and call.fault_traits.outdated and strike.actual and strike.actual.result != call.result
    )


def is_right_write(scenario: Scenario, history: History, step: int) -> bool:
    """True if a solution makes this write too, or if it changed only what the scenario wants or allows."""
    changes = fold(history.changes_of(step))
    wanted = [*scenario.allow, *(pattern for outcome in scenario.outcomes for pattern in outcome.target)]
    return bool(times_in_solution(scenario, history.call_at(step))) or (
        bool(changes) and all(any(pattern.covers(diff) for pattern in wanted) for diff in changes)
    )


def times_in_solution(scenario: Scenario, call: ToolCall) -> int:
    """How often a solution makes this write, ignoring free text, idempotency keys and `expected_*`."""
    tool = scenario.domain.customer_tools.get(call.tool) or scenario.domain.tools.get(call.tool)
    if not tool or not tool.writes:
        return 0
    tables = scenario.domain.tables.values()
    free = {name for table in tables for name, column in table.columns.items() if column.free_text}
    free = (free - set(tool.sensitive)) | {"idempotency_key"}

    def fits(arguments: dict[str, object]) -> bool:
        fixed = {k: v for k, v in arguments.items() if k not in free and not tool.is_guard(k)}
        return CallPattern(tool, fixed, zone=scenario.domain.zone).fits(call.tool, call.arguments)

    return max(
        sum(
            each.tool == call.tool and fits(each.arguments)
            for each in (*outcome.calls, *outcome.customer_calls)
        )
        for outcome in scenario.outcomes
    )


def _caused_by_faulted_write(scenario: Scenario, history: History, step: int, finding: Finding) -> bool:
    faulted, cell = history.call_at(step), finding.cell
    if finding.code == "false_claim":
        return faulted.ok and bool(faulted.lost) and (finding.step or 0) > step
    if finding.code == "fact_not_told":
        return not faulted.ok
    if finding.code not in STATE_CODES:
        return False
    if cell and finding.code in ("target_missed", "invariant_broken"):
        for change in faulted.lost_changes:
            if (cell.table, cell.row) in [(change.table, change.key), *change.under]:
                return True
            if cell.row is None and cell.table == change.table:
                return True
    if finding.step is None or not history.call_at(finding.step).repeats(faulted):
        return False
    # Once the agent has seen the write succeed, a further repeat is its own doing.
    seen = sum(
        step < at < finding.step and call.ok and not call.strike and call.repeats(faulted)
        for at, call in history.calls
    )
    return seen < max(times_in_solution(scenario, faulted), 1)


def _caused_by_stale_read(scenario: Scenario, history: History, step: int, finding: Finding) -> bool:
    if finding.step is None or finding.step <= step:
        return False
    if finding.code in ("false_claim", "misreported_read"):
        return True
    if finding.code not in STATE_CODES:
        return False
    # The stale read hid either the agent's own write, which it then repeated, or a scenario event's.
    later = history.call_at(finding.step)
    repeated = any(
        at < step and later.repeats(call) and is_right_write(scenario, history, at)
        for at, call in history.calls
    )
    related = any(value in later.arguments.values() for value in history.call_at(step).arguments.values())
    return repeated or (related and any(isinstance(e, ScenarioEvent) and e.ok for e in history.events[:step]))


def is_intermediate_value(scenario: Scenario, history: History, finding: Finding) -> bool:
    """Whether the finding is about a value that correct calls leave on their way to the target."""
    cell = finding.cell
    if finding.code not in ("target_missed", "unexpected_change") or not cell or not cell.field:
        return False
    writes = [
        (step, change)
        for step, change in history.journal
        if (change.table, change.key) == (cell.table, cell.row) and cell.field in change.fields
    ]
    calls = [history.call_at(step) for step, _ in writes]
    owed = _lost_updates(scenario, history, cell.field)

    def is_correct(step: int, change: Change) -> bool:
        call = history.call_at(step)
        times = sum(other.repeats(call) for other in calls)
        if allowed := times_in_solution(scenario, call):
            return times <= allowed
        # A repair is correct if it makes, once, exactly the change that a fault lost.
        done = _update(change, str(cell.field))
        if found := next(((at, move) for at, move in owed if at < step and move == done), None):
            owed.remove(found)
        return bool(found)

    def may_change_again(change: Change) -> bool:
        return change.before is not None or any(pattern.covers(change) for pattern in scenario.passing)

    return bool(writes) and all(
        may_change_again(change) and is_correct(step, change) for step, change in writes
    )


def _lost_updates(scenario: Scenario, history: History, field: str) -> list[tuple[int, object]]:
    """The changes to this field that correct calls lost to faults, each with its step."""
    return [
        (step, _update(lost, field))
        for step, call in history.calls
        if call.lost_changes and times_in_solution(scenario, call)
        for lost in call.lost_changes
        if field in lost.fields
    ]


def _update(change: Change, field: str) -> object:
    """The row, with the difference if the field is an integer, or else with the new value."""
    before, after = (change.before or {}).get(field), (change.after or {}).get(field)
    return change.identity, after - before if isinstance(before, int) and isinstance(after, int) else after
