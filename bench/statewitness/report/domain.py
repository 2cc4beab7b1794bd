"""What a scenario's author needs to know of a domain: its policy, tools, tables and makers."""

import inspect
from collections.abc import Iterable, Iterator
from textwrap import indent
from typing import Any

from rich.text import Text

from statewitness.core.keys import schema_of
from statewitness.report.key_tables import choices_of
from statewitness.report.terminal import plain
from statewitness_sandbox.contracts.domain import DomainContract
from statewitness_sandbox.contracts.schema import Table
from statewitness_sandbox.contracts.tools import Tool

Entry = tuple[str, str, str]
"""The heading that it goes under, its first line and the rest."""


def domain_lines(domains: Iterable[DomainContract], parts: Iterable[str]) -> Iterator[Text]:
    """An entry that several of the domains share is given once."""
    domains = list(dict.fromkeys(domains))
    by_heading: dict[str, dict[tuple[str, str], None]] = {}
    for part in parts:
        for heading, first, rest in (entry for domain in domains for entry in _PARTS[part](domain)):
            by_heading.setdefault(heading, {})[first, rest] = None
    for heading, entries in by_heading.items():
        yield plain(heading, "bold underline")
        for first, rest in entries:
            yield plain(first, "bold")
            yield from map(plain, indent(rest, "  ").splitlines())
        yield plain("")


def _policy(domain: DomainContract) -> Iterator[Entry]:
    yield "Policy", domain.name, domain.policy


def _tools(domain: DomainContract) -> Iterator[Entry]:
    for heading, tools in (
        ("The agent's tools (? marks an optional argument)", domain.tools),
        ("The customer's tools", domain.customer_tools),
        ("Events", domain.world_tools),
    ):
        for tool in tools.values():
            about = [tool.description, *_contract(domain, tool)]
            yield heading, _signature(tool.name, tool.schema["parameters"]), "\n".join(about)


def _contract(domain: DomainContract, tool: Tool) -> Iterator[str]:
    traits = {
        "needs the customer's yes": tool.confirm,
        "identifies the caller": tool.authenticates,
        "hands off to a person": tool.hands_off,
    }
    if tool.name in domain.tools:
        yield f"Tier: {', '.join([tool.permission, *(trait for trait, has in traits.items() if has)])}."
    if tool.effects:
        repairs = {effect: " or ".join(domain.repairs(tool, effect)) for effect in tool.effects}
        effects = (f"{effect} (repaired with {by})" if by else effect for effect, by in repairs.items())
        yield f"Effects: {', '.join(effects)}."
    if tool.errors:
        yield f"Errors: {', '.join(tool.errors)}."


def _signature(name: str, parameters: dict[str, Any]) -> str:
    written = []
    for key, value in parameters.get("properties", {}).items():
        optional = "" if key in parameters.get("required", ()) else "?"
        choices = "|".join(map(str, choices_of(value, parameters.get("$defs", {}))))
        default = "" if value.get("default") in (None, "", []) else f" = {value['default']}"
        written.append(f"{key}{optional}{': ' if choices else ''}{choices}{default}")
    return f"{name}({', '.join(written)})"


def _tables(domain: DomainContract) -> Iterator[Entry]:
    for table in domain.tables.values():
        yield "Tables", table.name, ", ".join(_columns(table))
    for rule in domain.invariant_rules:
        yield "Invariants", rule, ""


def _columns(table: Table) -> Iterator[str]:
    parents = {name: link.parent for link in table.links for name in link.columns}
    for name, column in table.columns.items():
        notes = {
            "key": name in table.key,
            f"in {parents.get(name)}": name in parents,
            "money": column.money,
            "free text": column.free_text,
            "|".join(column.choices): bool(column.choices),
        }
        said = ", ".join(note for note, holds in notes.items() if holds)
        yield f"{name} ({said})" if said else name


def _makers(domain: DomainContract) -> Iterator[Entry]:
    heading = "Kinds of row for `given`. Any table's name is one too, and takes that table's columns"
    for maker in domain.makers:
        about = f"{inspect.getdoc(maker.function) or ''}\nTable: {maker.table}.".replace("\n\n", "\n")
        yield heading, _signature(maker.name, schema_of(maker.parameters)), about.strip()
    if not domain.makers:
        yield heading, f"{domain.name} has only its tables: {', '.join(domain.tables)}", ""


_PARTS = {"policy": _policy, "tools": _tools, "tables": _tables, "makers": _makers}
