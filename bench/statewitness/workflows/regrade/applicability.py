"""Whether a scenario's stored conversations could still have happened under the scenario as it is now."""

from collections.abc import Callable, Iterable

from statewitness.core.history import Call, Ending, agent_turns
from statewitness.core.record import Trial
from statewitness.execution.proof import idle_error
from statewitness.scenario.scenario import Scenario
from statewitness.store.conditions import added_fault_code, conditions_of
from statewitness.store.manifest import Manifest, ScenarioEntry
from statewitness.store.openings import Openings
from statewitness.workflows.regrade.format_1 import KEEP_THE_ORIGINAL, differences_from_record
from statewitness_sandbox.contracts.world import Sandbox
from statewitness_sandbox.errors import BadInput
from statewitness_sandbox.faults.registry import fault_kinds

_HASHES = {"rows": "the starting rows", "policy": "the policy", "knowledge": "the articles"}
_CONDITIONS = {
    "tools": "the tools",
    "customer": "the customer",
    "faults": "the faults",
    "events": "the events",
}


def why_stale(
    entry: ScenarioEntry,
    scenario: Scenario,
    trials: Callable[[], Iterable[Trial]],
    manifest: Manifest,
) -> str | None:
    """None if the conversations still apply. `entry` is the scenario as it was played."""
    changed = [what for key, what in _HASHES.items() if entry.hashes.get(key) != scenario.hashes.get(key)]
    now = conditions_of(scenario, entry.customer, entry.phrasings)
    if entry.conditions:
        # A recording brings its own customer.
        keys = [key for key in _CONDITIONS if key != "customer" or entry.customer != "recorded"]
        changed += [_CONDITIONS[key] for key in keys if entry.conditions[key] != now[key]]
    if changed:
        return f"{' and '.join(changed)} changed"
    file_changed, openings = not same_file(entry, scenario), Openings.of(scenario.file).texts
    code_changed = entry.hashes["tools"] != scenario.hashes["tools"]
    # Format 1 has only one hash for a domain's whole code, and one for a whole scenario file.
    if not entry.conditions and code_changed:
        return f"the domain's code changed, and format 1 does not say if its tools did. {KEEP_THE_ORIGINAL}"
    edited_kinds = {name for name, _ in manifest.added_faults.items() - added_fault_code().items()}
    for trial in trials():
        if trial.history_hidden and (file_changed or code_changed):
            return "its file or domain changed, and new checks cannot read what was hidden as a credential"
        if (
            entry.pool
            and entry.openings
            and entry.openings.texts.get(trial.phrasing) != openings.get(trial.phrasing)
        ):
            return "the customer changed"
        if (
            unknown_names := {fault.kind for fault in trial.faults if not fault.is_event}
            - fault_kinds().keys()
        ):
            return f"the package that adds the fault {min(unknown_names)} is not installed"
        if edited := {fault.kind for fault in trial.faults} & edited_kinds:
            return f"the code of the fault {min(edited)} changed"
        if (
            file_changed
            and entry.conditions.get("limits") != now["limits"]
            and _ends_otherwise(entry, scenario, trial)
        ):
            return "its limit on calls or turns is not the one that was played"
        if file_changed and not entry.conditions:
            for reason in differences_from_record(scenario, trial, manifest.faults):
                return reason
    return None


def same_file(entry: ScenarioEntry, scenario: Scenario) -> bool:
    """Whether the scenario's file is the one that was played, but for any phrasings added since."""
    played = entry.hashes["scenario"]
    return played == scenario.hashes["scenario"] or Openings.of(scenario.file).extend(played, entry.openings)


def why_draws_are_stale(scenario: Scenario, trials: Iterable[Trial], sandbox: Sandbox) -> str | None:
    """None if each later draw still has the rows that were played, and still fails an idle agent."""
    for draw, rows_hash in sorted({(trial.draw, trial.rows_hash) for trial in trials if trial.draw}):
        try:
            drawn = scenario.redraw(draw)
        except BadInput as error:
            return f"its draw {draw} can no longer be made: {error}"
        if drawn.hashes["rows"] != rows_hash:
            return "the starting rows changed"
        if idle_error(drawn, sandbox):
            return f"an agent that does nothing would pass its draw {draw}"
    return None


def _ends_otherwise(entry: ScenarioEntry, scenario: Scenario, trial: Trial) -> bool:
    steps, ending = scenario.file.steps, trial.end.ending if trial.end else trial.ending
    calls = sum(isinstance(event, Call) for event in trial.history)
    return any(
        new != old and (ending is limit or used > new)
        for limit, old, new, used in (
            (Ending.STEP_LIMIT, entry.max_calls, steps.max_calls, calls),
            (Ending.TURN_LIMIT, entry.max_turns, steps.max_turns, agent_turns(trial.history)),
        )
    )
