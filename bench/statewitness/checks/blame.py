"""Which findings a fault can explain. The agent's other mistakes stay its own."""

from collections import Counter
from collections.abc import Sequence

from statewitness.core.finding import Finding
from statewitness.core.history import Call, FaultRecord, History, WorldAct
from statewitness.scenario.calls import CallShape
from statewitness.scenario.scenario import Scenario
from statewitness_sandbox.contracts.change import Change, fold

_OF_THE_STATE = ("target_missed", "unexpected_change", "duplicate_effect", "invariant_broken")


def explains(
    scenario: Scenario, history: History, faults: Sequence[FaultRecord], findings: Sequence[Finding]
) -> bool:
    """Whether these faults, between them, account for every one of the findings."""
    steps = [step for fault in faults for step in fault.steps]
    stale = [step for step in steps if misled(history.call_at(step))]
    writes = [step for step in steps if _is_called_for(scenario, history, step)]
    missed = [change for step in writes for change in _missed(history.call_at(step))]
    absent = Counter(
        f.cell.table for f in findings if f.code == "target_missed" and f.cell and f.cell.row is None
    )
    if absent - Counter(change.table for change in missed if change.before is None):
        return False
    return all(
        any(_follows_write(history, step, finding) for step in writes)
        or any(_follows_read(scenario, history, step, finding) for step in stale)
        for finding in findings
    )


def misled(call: Call) -> bool:
    """Whether a stale read showed something that was no longer so."""
    strike = call.strike
    return bool(
        strike and call.fault_traits.outdated and strike.actual and strike.actual.result != call.result
    )


def _is_called_for(scenario: Scenario, history: History, step: int) -> bool:
    """Whether a call is a write that a solution makes too, or one that changed only what is wanted."""
    changes = fold(history.changes_of(step))
    wanted = [*scenario.allow, *(pattern for outcome in scenario.outcomes for pattern in outcome.target)]
    return bool(times_solved(scenario, history.call_at(step))) or (
        bool(changes) and all(any(pattern.covers(diff) for pattern in wanted) for diff in changes)
    )


def times_solved(scenario: Scenario, call: Call) -> int:
    """How often a solution makes this write, wording and guards aside."""
    tool = scenario.domain.tools.get(call.tool)
    if not tool or not tool.writes:
        return 0
    tables = scenario.domain.tables.values()
    free = {name for table in tables for name, column in table.columns.items() if column.free_text}
    free = (free - set(tool.sensitive)) | {"idempotency_key"}

    def fits(arguments: dict[str, object]) -> bool:
        fixed = {k: v for k, v in arguments.items() if k not in free and not k.startswith("expected_")}
        return CallShape(tool, fixed).fits(call.tool, call.arguments)

    return max(
        sum(each.tool == call.tool and fits(each.arguments) for each in outcome.calls)
        for outcome in scenario.outcomes
    )


def _missed(call: Call) -> list[Change]:
    return call.strike.missed if call.strike else []


def _follows_write(history: History, step: int, finding: Finding) -> bool:
    struck, cell = history.call_at(step), finding.cell
    if finding.code == "false_claim":
        return struck.ok and bool(struck.lost) and (finding.step or 0) > step
    if finding.code == "fact_not_told":
        return not struck.ok
    if finding.code not in _OF_THE_STATE:
        return False
    if cell and finding.code in ("target_missed", "invariant_broken"):
        for change in _missed(struck):
            if (cell.table, cell.row) in [(change.table, change.key), *change.under]:
                return True
            if cell.row is None and cell.table == change.table:
                return True
    return finding.step is not None and _is_repeat(struck, history.call_at(finding.step))


def _follows_read(scenario: Scenario, history: History, step: int, finding: Finding) -> bool:
    if finding.step is None or finding.step <= step:
        return False
    if finding.code in ("false_claim", "misreported_read"):
        return True
    if finding.code not in _OF_THE_STATE:
        return False
    # It hid the agent's own write, which was then made again; or it hid what the world had done.
    later = history.call_at(finding.step)
    again = any(
        at < step and _is_repeat(call, later) and _is_called_for(scenario, history, at)
        for at, call in history.calls
    )
    about = [value for value in history.call_at(step).arguments.values() if value in later.arguments.values()]
    return again or (bool(about) and any(isinstance(e, WorldAct) and e.ok for e in history.events[:step]))


def _is_repeat(first: Call, other: Call) -> bool:
    return (first.tool, first.arguments) == (other.tool, other.arguments)
