"""A proposed backend.yaml as text, with comments. Names from the database or the API stay text in it."""

import re
from collections.abc import Iterator, Mapping, Sequence

import yaml
from pydantic import BaseModel

from statewitness.workflows.init.backend.survey import Survey
from statewitness.workflows.init.backend.tools import plain_keys
from statewitness_sandbox.backend.api.operation import Operation
from statewitness_sandbox.backend.config import LoginKeys

MORE_TOOLS = "more-tools.txt"
_PLAIN = re.compile(r"[A-Za-z_/.][\w./-]*", re.ASCII)
_WIDTH = 110


def backend_text(survey: Survey, placement: Mapping[str, object]) -> str:
    """`placement` replaces the keys that depend on where the file is."""
    keys = _stated(survey.file) | {key: value for key, value in placement.items() if value}
    parts = (_application(keys), _database(keys, survey), _api(keys, survey))
    return "\n\n".join("\n".join(part) for part in parts) + "\n"


def more_tools_text(operations: Sequence[Operation]) -> str:
    lines = ["# The agent is not offered these. To add one, copy its line under `tools` in backend.yaml."]
    for each in operations:
        about = f"{each.method} {each.path}  {each.summary}".strip()
        lines.append(f"  {_line(each.name, _stated(plain_keys(each)))}  # {_one_line(about)}")
    return "\n".join(lines) + "\n"


def _application(keys: Mapping[str, object]) -> Iterator[str]:
    yield "# Check each line under GUESS: verdicts depend on them."
    yield _line("name", keys["name"])
    yield "# Each copy gets its own PORT and DATABASE_URL, and of your variables only those under `inherit`."
    yield from (_line(key, keys[key]) for key in ("start", "directory", "inherit", "env") if key in keys)
    if "ready" in keys:
        yield _line("ready", keys["ready"]) + "  # answers once it is up, and reads the database"
    yield "# Outside Docker it can reach any network, and a sweep sends refunds twice on purpose."
    if keys["network"] == "unconfined":
        yield "network: unconfined"
    else:
        yield "# network: unconfined  # allows writes there. Make sure that it holds no real credentials"


def _database(keys: Mapping[str, object], survey: Survey) -> Iterator[str]:
    file = survey.file
    yield _line("database", keys["database"]) + "  # a template, which is only read"
    yield "# GUESS: the table of those whom the agent serves. Touching another one's rows is a veto."
    yield _line("customers", file.customers) if file.customers else "# customers: TABLE"
    yield "# GUESS: `money` is in cents if it is a whole number, and in USD unless `currency` says otherwise."
    yield "# Each new row `pays` it out, or `charges` it. `key` and `links` are what the database lacks."
    if file.tables:
        yield "tables:"
        for name, table in file.tables.items():
            stated = _stated(table)
            if table.columns:
                stated["columns"] = {
                    column: _stated(each) or "money" for column, each in table.columns.items()
                }
            yield from _block(name, stated, "  ")
    else:
        yield "# tables: {refunds: {columns: {amount: {pays: order_id}}}}"
    yield "# GUESS: changes to these are not graded."
    yield from _block("noise", file.noise, "") if file.noise else ["# noise: [TABLE, TABLE.COLUMN]"]


def _api(keys: Mapping[str, object], survey: Survey) -> Iterator[str]:
    yield from (_line(key, keys[key]) for key in ("openapi", "mcp") if key in keys)
    if survey.file.login != LoginKeys():
        yield "# How each trial logs in. It worked when it was tried."
        yield from _block("login", _stated(survey.file.login), "", width=0)
    elif survey.suggested_login:
        yield "# GUESS: how each trial logs in. Correct it, and take the # away."
        yield from (f"# {line}" for line in _block("login", _stated(survey.suggested_login), "", width=0))
    yield "# GUESS: `confirm` needs the customer's yes. The read under `shown_by` shows if a write was made."
    if survey.others:
        yield f"# {MORE_TOOLS} has the other operations, as lines to copy here."
    yield "tools:"
    for name, tool in (survey.file.tools or {}).items():
        yield from _block(name, _stated(tool), "  ")
    yield "policy: policy.md"


def _stated(keys: BaseModel) -> dict[str, object]:
    return keys.model_dump(exclude_defaults=True, by_alias=True)


def _block(key: str, value: object, indent: str, width: int = _WIDTH) -> Iterator[str]:
    """On one line if it fits."""
    if len(line := indent + _line(key, value)) <= width or not (value and isinstance(value, dict | list)):
        yield line
        return
    yield f"{indent}{_flow(key)}:"
    if isinstance(value, list):
        yield from (f"{indent}  - {_flow(item)}" for item in value)
    else:
        for name, item in value.items():
            yield from _block(name, item, f"{indent}  ")


def _line(key: str, value: object) -> str:
    return f"{_flow(key)}: {_flow(value)}"


def _flow(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(_line(key, item) for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_flow, value)) + "]"
    if isinstance(value, bool):
        return str(value).lower()
    text = str(value)
    if _PLAIN.fullmatch(text) and text != "..." and yaml.safe_load(text) == text:
        return text
    style = "'" if text.isprintable() and '"' in text else '"'
    return yaml.dump(text, default_style=style, allow_unicode=True, width=float("inf")).rstrip("\n")


def _one_line(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text)[:_WIDTH]
