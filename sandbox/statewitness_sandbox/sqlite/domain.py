"""A domain: services, a policy, seed data and invariants."""

import hashlib
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Protocol

import sqlalchemy as sa

from statewitness_sandbox.contracts.remedies import Remedy
from statewitness_sandbox.contracts.schema import Table
from statewitness_sandbox.contracts.tools import Service, Tool
from statewitness_sandbox.errors import BadInput
from statewitness_sandbox.sqlite.databases import Databases
from statewitness_sandbox.sqlite.invariants import Invariant
from statewitness_sandbox.sqlite.seeding import Maker, Model, Seeder, Values


class Knowledge(Protocol):
    """A table of articles and its starting rows, as `statewitness_services.knowledge` makes them."""

    @property
    def table(self) -> sa.Table: ...

    @property
    def rows(self) -> Sequence[Values]: ...


@dataclass(frozen=True, eq=False, kw_only=True)
class Domain:
    name: str
    metadata: sa.MetaData
    services: Sequence[Service]
    policy: str = ""
    knowledge: Knowledge | None = None
    customers: Model | None = None
    """The table of customers. Whatever belongs to anyone but the scenario's customer is forbidden."""
    now: datetime | None = None
    """When a scenario starts unless it says otherwise. If there is such a time, the agent is told it."""
    background: Callable[[Seeder], None] | None = None
    """Fills the database that every scenario starts from. It runs once for each seed."""
    makers: Sequence[Maker] = ()
    invariants: Sequence[Invariant] = ()
    events: Sequence[Service] = ()
    """What the world can do by itself, declared as tools are. Scenarios set them off; agents cannot."""
    remedies: Sequence[Remedy] = ()
    """For each write, how an agent can verify and repair its effects."""
    routes: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """The intent and risk that calling a write implies. By default its name, and high if it is confirmed."""
    as_of: str | None = None
    """The field that stamps every result with its time, by which a stale one is known."""
    asked_as: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For a `table.column` that a customer may know, the words in which agents ask for it."""
    known_as: Mapping[str, Callable[[Seeder, Values], Sequence[str]]] = field(default_factory=dict)
    """For a table, what else than its key people call a row: an order by its products, say."""

    @cached_property
    def databases(self) -> Databases:
        return Databases(self.metadata)

    @property
    def engine(self) -> sa.Engine:
        return self.databases.engine

    @cached_property
    def tables(self) -> dict[str, Table]:
        return {str(table.name): Table(table, self.engine.dialect) for table in self.metadata.tables.values()}

    @cached_property
    def tools(self) -> dict[str, Tool]:
        return self._by_name(self.services)

    @cached_property
    def clauses(self) -> list[str]:
        """The names of the policy's clauses, each written as `[name]` at the start of a line or list item."""
        return re.findall(r"^[ \t]*(?:[-*] |\d+\. )?\[([\w.-]+)\] ", self.policy, re.MULTILINE)

    @cached_property
    def knowledge_digest(self) -> str | None:
        """It changes with any of the domain's articles. None if there is no knowledge."""
        if self.knowledge is None:
            return None
        rows = sorted(repr(sorted(row.items())) for row in self.knowledge.rows)
        return hashlib.sha256(repr(rows).encode()).hexdigest()[:16]

    @cached_property
    def world_tools(self) -> dict[str, Tool]:
        return self._by_name(self.events)

    @cached_property
    def escalation(self) -> Tool | None:
        """The tool that hands any case to a person: it needs nothing but a summary."""
        return next(
            (tool for tool in self.tools.values() if tool.hands_off and len(tool.required) == 1), None
        )

    def remedy_for(self, tool: Tool) -> Remedy | None:
        return next((remedy for remedy in self.remedies if remedy.tool == tool.name), None)

    def repairs(self, tool: Tool, effect: str | None) -> Sequence[str]:
        """The tools with which an agent can make good that effect of that write."""
        remedy = self.remedy_for(tool)
        return remedy.repairs.get(effect or "", ()) if remedy else ()

    def _by_name(self, services: Sequence[Service]) -> dict[str, Tool]:
        tools: dict[str, Tool] = {}
        for tool in (tool for service in services for tool in service.tools):
            if tools.setdefault(tool.name, tool) is not tool:
                raise BadInput(f"The domain {self.name} has two tools named {tool.name}. Rename one.")
        return tools
