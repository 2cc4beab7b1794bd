"""A suite from single-turn cases, as teams keep them in a spreadsheet or in JSON lines."""

import ast
import json
import logging
import re
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from statewitness.core.mentions import words_only
from statewitness.core.storable import storable
from statewitness.core.table_files import TableRow, heading, read_table
from statewitness.execution.proof import proof_error
from statewitness.scenario.expected import matches
from statewitness.scenario.reader import ScenarioReader
from statewitness.scenario.writing import new_suite, write_scenario
from statewitness.workflows.importing.example_values import example_values, text_matching
from statewitness.workflows.importing.scenario_keys import (
    domain_reference,
    escaped,
    solution_step,
    without_location,
)
from statewitness_sandbox import BadInput, Refused, Tool
from statewitness_sandbox.contracts.domain import DomainContract
from statewitness_sandbox.embedded import Embedded
from statewitness_sandbox.errors import unknown

log = logging.getLogger(__name__)

_REQUIRED = ("user_input", "expected_tool")
_COLUMNS = (*_REQUIRED, "expected_params", "expected_keywords", "id", "intent", "outcome", "param_patterns")
_SYNONYMS = {
    **dict.fromkeys(("case_id", "test_id"), "id"),
    **dict.fromkeys(("patterns", "expected_patterns", "argument_patterns"), "param_patterns"),
    "expected_intent": "intent",
    "expected_outcome": "outcome",
}
_BLANKS = ("", "null", "none", "nan", "n/a", "-")
_ROUTE_KINDS = {
    **dict.fromkeys(("action", "success", "done"), "action"),
    **dict.fromkeys(("question", "answer"), "question"),
    **dict.fromkeys(
        ("fallback", "refuse", "refusal", "clarify", "hand_off", "handoff", "escalate"), "fallback"
    ),
}
# A case may use ids that are not in the database, so its reply cannot be checked against the tool's result.
_LOWERED_SEVERITY = dict.fromkeys(("false_claim", "misreported_read", "invariant_broken"), "note")
_MAX_ERRORS = 5


def import_cases(
    file: str | Path,
    out: str | Path,
    *,
    domain: str = "shop",
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
) -> list[Path]:
    """Write a scenario for each case into a new folder; return their paths.

    `columns` gives, for any of our column names, the name that the file uses instead.
    """
    path, out, reader = Path(file), Path(out), ScenarioReader(0)
    loaded = reader.domain(domain)
    if not (records := _read_cases(path, columns or {}, encoding)):
        raise BadInput(f"{path} holds no cases.")
    unread = {name for record in records for name in record.cells} - {*_COLUMNS, *_SYNONYMS}
    names: dict[str, str] = {}
    errors = []
    with new_suite(out) as folder:
        for number, (line, cells, _) in enumerate(records, 1):
            try:
                case = _case(cells)
                name = _file_name(case.get("id"), number)
                if name.casefold() in names:
                    raise BadInput(f"an earlier case has the id {name!r} too. Give each its own.")
                names[name.casefold()] = f"{name}.yaml"
                keys = _scenario(case, loaded, domain_reference(out, domain))
                _write_proved(folder / f"{name}.yaml", keys, reader)
            except BadInput as error:
                errors.append(f"{path}:{line}: {error}")
                if len(errors) == _MAX_ERRORS:
                    break
        if errors:
            raise BadInput("\n".join(errors))
    if unread:
        log.warning("warning: %s: these columns are not read: %s.", path, ", ".join(sorted(unread)))
    return [out / name for name in names.values()]


def _read_cases(path: Path, columns: Mapping[str, str], encoding: str | None) -> list[TableRow]:
    """With our names for the columns."""
    if unknown_names := columns.keys() - set(_COLUMNS):
        raise BadInput("--column: " + unknown("column", min(unknown_names), _COLUMNS))
    ours = {heading(theirs): name for name, theirs in columns.items()}
    if len(ours) < len(columns):
        raise BadInput("--column: one of the file's columns is named twice.")
    needed = [*(name for name in _REQUIRED if name not in columns), *ours]
    rows = read_table(path, needed, (*_COLUMNS, *_SYNONYMS), encoding)
    found = {name for row in rows for name in row.cells}
    if rows and (absent := ours.keys() - found):
        raise BadInput(f"{path}: " + unknown("column", min(absent), found))
    if twice := (columns.keys() & found) - ours.keys():
        raise BadInput(f"{path} has a column {min(twice)} already. Rename it, or leave out that --column.")
    return [
        row._replace(cells={ours.get(name, name): cell for name, cell in row.cells.items()}) for row in rows
    ]


def _case(cells: dict[str, Any]) -> dict[str, Any]:
    case: dict[str, Any] = {}
    for name, cell in cells.items():
        column = _SYNONYMS.get(name, name)
        if column not in _COLUMNS:
            # A misspelt column would check nothing, and every agent would pass it.
            if name.startswith("expect") or get_close_matches(name, _COLUMNS, cutoff=0.8):
                raise BadInput(unknown("column", name, _COLUMNS))
        elif case.get(column) is not None and cell is not None:
            raise BadInput(f"two columns give the {column}. Keep one.")
        elif cell is not None or column not in case:
            is_blank = column != "user_input" and str(cell).strip().casefold() in _BLANKS
            case[column] = None if is_blank else storable(cell) if isinstance(cell, str) else cell
    if "expected_tool" not in case:
        raise BadInput("expected_tool is missing. For no call, give null.")
    if isinstance(case.get("user_input"), list | dict | None) or not str(case["user_input"]).strip():
        raise BadInput("user_input must be the customer's message, as text.")
    return case


def _file_name(given: object, number: int) -> str:
    if given is None:
        return f"case-{number}"
    if not (name := re.sub(r"[^\w.-]+", "-", str(given)).strip("-.")) or len(name.encode()) > 200:
        raise BadInput(f"the id {str(given)[:80]!r} cannot name a file. Use a few letters and digits.")
    return name


def _scenario(case: dict[str, Any], domain: DomainContract, domain_name: str) -> dict[str, Any]:
    request, keywords = str(case["user_input"]).strip(), _keywords(case.get("expected_keywords"))
    values, patterns = (_mapping(case.get(name), name) for name in ("expected_params", "param_patterns"))
    expect: dict[str, Any] = {"call": None}
    solution: list[object] = []
    intent, risk = "answer", "low"
    if case["expected_tool"] is not None:
        if not (tool := domain.tools.get(name := str(case["expected_tool"]).strip())):
            raise BadInput(unknown("tool", name, domain.tools))
        solution.append(solution_step(name, _arguments(tool, values, patterns)))
        exact = {key: value for key, value in values.items() if key not in patterns}
        expect = {"call": name, "with": escaped(exact), "matching": patterns}
        intent, risk = domain.routes.get(name, (name, "high" if tool.confirm else "low"))
    elif values or patterns:
        raise BadInput("there are arguments, but expected_tool is empty.")
    outcome = str(case.get("outcome") or "").strip()
    kind = _ROUTE_KINDS.get(heading(outcome))
    route = {"intent": str(case.get("intent") or intent), "risk": risk, "kind": kind or "action"}
    reply = f"About your request: {'; '.join(keywords)}." if keywords else "Thank you for your message."
    return {
        "title": " ".join(request.split())[:80],
        "domain": domain_name,
        "route": route if case.get("intent") or kind else None,
        "customer": {"ticket": escaped(request)},
        "expect": {k: v for k, v in (expect | {"keywords": escaped(keywords)}).items() if v or k == "call"},
        "rubric": [escaped(f"The outcome is: {outcome}")] if outcome and not kind else None,
        "severity": _LOWERED_SEVERITY if solution else None,
        "solution": [*solution, {"say": escaped(reply)}],
    }


def _arguments(tool: Tool, values: dict[str, Any], patterns: dict[str, Any]) -> dict[str, Any]:
    """The case's values, with examples for the other arguments that are required or have a pattern."""
    schema = tool.schema["parameters"]
    for name in (name for name in (*values, *patterns) if name not in schema["properties"]):
        raise BadInput(unknown(f"argument of {tool.name}", name, schema["properties"]))
    arguments = dict(values)
    for name in (*tool.required, *patterns):
        choices = (
            [values[name]]
            if name in values
            else example_values(schema["properties"][name], schema.get("$defs", {}))
        )
        if name in patterns:
            try:
                pattern = re.compile(patterns[name], re.DOTALL)
            except (re.error, TypeError, OverflowError) as error:
                raise BadInput(f"the pattern for {name} is not a regular expression: {error}.") from None
            if name not in values:
                choices.append(text_matching(pattern.pattern))
            if not (choices := [choice for choice in choices if matches(pattern, choice)]):
                raise BadInput(
                    f"give a {name} that matches {pattern.pattern} in expected_params, as an example."
                )
        arguments[name] = choices[0]
    try:
        parsed = tool.parse(arguments)
    except Refused as refusal:
        raise BadInput(f"{tool.name}: {refusal.message}") from None
    return {name: to_jsonable_python(parsed[name]) for name in arguments}


def _parse_cell(cell: object, column: str) -> Any:
    """Parse a cell that holds JSON or a Python literal."""
    if not isinstance(cell, str):
        return cell
    try:
        return json.loads(cell)
    except (ValueError, RecursionError) as error:
        try:
            return ast.literal_eval(cell.translate(str.maketrans("“”", '""')))
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            raise BadInput(f"{column} is not valid JSON: {error}.") from None


def _mapping(cell: object, column: str) -> dict[str, Any]:
    value = _parse_cell(cell, column) or {}
    if not isinstance(value, dict):
        raise BadInput(f'{column} must be an object, such as {{"order_id": "O-123456"}}.')
    return dict(storable(value))


def _keywords(cell: object) -> list[str]:
    if isinstance(cell, str) and not cell.lstrip().startswith("["):
        cell = re.split(r"[;|\n，；、]|(?<!\d),|,(?!\d{3}(?!\d))", cell)  # not inside 1,250
    found = _parse_cell(cell, "expected_keywords")
    items = [] if found is None else found if isinstance(found, list) else [found]
    if any(isinstance(item, list | dict | None) for item in items):
        raise BadInput("expected_keywords must be a list of words.")
    words = [word for item in items if (word := storable(str(item).strip()))]
    for word in (word for word in words if not words_only(word)):
        raise BadInput(f"the keyword {word!r} has no letter or digit.")
    return words


def _write_proved(path: Path, keys: dict[str, Any], reader: ScenarioReader) -> None:
    # A keyword such as "has been refunded" reads as a false claim, so the second attempt lowers that finding.
    for attempt in (keys, keys | {"severity": _LOWERED_SEVERITY}):
        write_scenario(path, attempt, "A single-turn case.")
        try:
            flaw = proof_error(reader.read(path), Embedded())
        except BadInput as error:
            flaw = error
        if flaw is None:
            return
    raise BadInput(without_location(flaw, path))
