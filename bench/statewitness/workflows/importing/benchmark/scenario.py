"""The keys of one task's scenario."""

from collections.abc import Mapping, Sequence
from typing import Any

from statewitness.workflows.importing.benchmark.gold import ASSERTIONS, Entry, PlayedGold
from statewitness.workflows.importing.scenario_keys import escaped, solution_step
from statewitness.workflows.importing.tau import closing_step, needs_a_person, ticket_of
from statewitness_sandbox.benchmark.protocol import Description, GoldEntry, Rows
from statewitness_sandbox.contracts.change import Change
from statewitness_sandbox.contracts.tools import Tool

_CHECKS_NOTHING = (
    "The task checks nothing: its gold calls change no row, and it has no required call or fact to tell. "
    "Any agent that answers and changes nothing passes."
)
_UNKNOWN_EFFECT = "The gold call fails, so it is not known what this row should hold."


def scenario_keys(
    played: PlayedGold, described: Description, reach: Mapping[str, set[str]]
) -> dict[str, Any]:
    """All but the title and the files. `reach` has the tables that each tool changes, in any task."""
    task, domain = played.task, played.state.domain
    target, allow = list(played.target()), list(played.allow())
    counted = [entry for entry in target if _table_of(entry) not in domain.noise]
    warnings = [
        *task.warnings,
        *(
            f"The gold calls leave this unmet, so it is not checked: {each}."
            for each in played.unmet_assertions
        ),
    ]
    required: list[Entry] = []
    solution: list[Entry] = []
    for call, served in played.calls:
        tool = domain.tool_named(call.tool)
        is_required = call.actor == "agent" and call.required
        if tool.hands_off and served.ok and not is_required:
            if not needs_a_person(task.brief, is_served=bool(counted)):
                continue
            required.append({"call": call.tool})
        if not served.ok and (tool.writes or is_required):
            warnings.append(f"The gold call {call.tool} fails: {served.result['message'].rstrip('.')}.")
            if is_required:
                allow += [{"change": table, "note": _UNKNOWN_EFFECT} for table in sorted(reach[call.tool])]
            elif not served.changes:
                continue
        arguments = _known_arguments(call, tool)
        if is_required:
            compared = {
                n: value for n, value in arguments.items() if call.compare is None or n in call.compare
            }
            step = {"call": call.tool, "with": escaped(compared), "may_fail": not served.ok}
            required.append({key: value for key, value in step.items() if value})
        elif call.actor == "agent" and tool.writes and served.ok and not reach[call.tool]:
            # The tool changes no row that counts, so only the call shows that it was done.
            named = _exact_arguments(arguments, served.changes, played.state.rows)
            required.append({"call": call.tool} | ({"with": escaped(named)} if named else {}))
        step = solution_step(call.tool, arguments, ok=served.ok)
        solution.append(step if call.actor == "agent" else {"customer_calls": step.pop("call"), **step})

    tell = [escaped(fact) for fact in task.tell if any(map(str.isalnum, fact))]
    changes_rows = any(entry.get("update") != ASSERTIONS for entry in counted) or played.changes_an_assertion
    if not (changes_rows or required or tell):
        warnings.append(_CHECKS_NOTHING + (" Only a judge reads its rubric." if task.rubric else ""))
    limits = {"max_calls": max(described.max_calls, len(solution)), "max_turns": described.max_turns}
    return {
        "customer": {"ticket": ticket_of(task.brief)},
        "target": target,
        # A row of bookkeeping that is missing may explain the benchmark's own reward, so it is noted.
        "compensable": sorted({_table_of(entry) for entry in target if entry not in counted}),
        "passing": _unique(list(played.passing())),
        "allow": _unique(allow),
        "steps": ({"required": _unique(required)} if required else {}) | limits,
        "tell": tell,
        "rubric": escaped(task.rubric),
        "warnings": list(dict.fromkeys(warnings)),
        "solution": [*solution, closing_step(tell)],
    }


def _known_arguments(call: GoldEntry, tool: Tool) -> dict[str, Any]:
    """A scenario can give no other. The proof shows whether leaving one out matters."""
    return {name: value for name, value in call.arguments.items() if name in tool.arguments.model_fields}


def _exact_arguments(arguments: Entry, logged: Sequence[Change], rows: Rows) -> Entry:
    """Numbers, flags, and text that names a row or is in the call's log. Any other may be free text."""
    cells = [cell for change in logged for cell in (change.after or {}).values()]
    return {
        name: value
        for name, value in arguments.items()
        if isinstance(value, int | float)
        or (isinstance(value, str) and (value in cells or any(value in table for table in rows.values())))
    }


def _table_of(entry: Entry) -> str:
    return str(entry.get("insert") or entry.get("update") or entry["delete"])


def _unique(entries: list[Entry]) -> list[Entry]:
    return list({repr(entry): entry for entry in entries}.values())
