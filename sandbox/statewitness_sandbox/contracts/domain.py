"""What grading needs to know of a domain, however its tools are implemented."""

import hashlib
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, ClassVar, Literal, Protocol

import sqlalchemy as sa

from statewitness_sandbox.contracts.checks import Check
from statewitness_sandbox.contracts.makers import Maker, Model, Values, table_name
from statewitness_sandbox.contracts.remedies import Remedy
from statewitness_sandbox.contracts.schema import Table
from statewitness_sandbox.contracts.tools import Tool

Capability = Literal["effects", "snapshot"]
"""What a world can do for an effect fault: skip or repeat one effect, or answer from its starting rows."""


class KnowledgeBase(Protocol):
    """A table of articles and its starting rows, as `statewitness_services.knowledge` makes them."""

    @property
    def table(self) -> sa.Table: ...

    @property
    def rows(self) -> Sequence[Values]: ...


@dataclass(frozen=True, eq=False, kw_only=True)
class DomainContract(ABC):
    capabilities: ClassVar[frozenset[Capability]] = frozenset()

    name: str
    policy: str = ""
    knowledge: KnowledgeBase | None = None
    customers: Model | None = None
    """The table of customers. Whatever belongs to anyone but the scenario's customer is forbidden."""
    now: datetime | None = None
    """When a scenario starts unless it says otherwise. If there is such a time, the agent is told it."""
    makers: Sequence[Maker] = ()
    checks: Sequence[Check] = ()
    remedies: Sequence[Remedy] = ()
    """For each write, how an agent can verify and repair its effects."""
    routes: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """The intent and risk that calling a write implies. By default its name, and high if it is confirmed."""
    as_of: str | None = None
    """The field that holds each result's time, which lets an agent detect a stale one."""
    asked_as: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For a `table.column` that a customer may know, the words in which agents ask for it."""
    known_as: Mapping[str, Callable[[Any, Values], Sequence[str]]] = field(default_factory=dict)
    """For a table, the names besides its key by which people refer to a row, such as an order's products."""

    @property
    @abstractmethod
    def tables(self) -> Mapping[str, Table]: ...

    @property
    @abstractmethod
    def tools(self) -> Mapping[str, Tool]: ...

    @property
    def world_tools(self) -> Mapping[str, Tool]:
        """The events that scenarios can trigger."""
        return {}

    @property
    def customer_table(self) -> str | None:
        return None if self.customers is None else table_name(self.customers)

    @cached_property
    def codes(self) -> dict[str, str]:
        """The finding codes of its own checks, each with its advice."""
        return {code: advice for check in self.checks for code, advice in check.codes.items()}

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
    def escalation(self) -> Tool | None:
        """The tool that hands any case to a person: it needs nothing but a summary."""
        return next(
            (tool for tool in self.tools.values() if tool.hands_off and len(tool.required) == 1), None
        )

    def remedy_for(self, tool: Tool) -> Remedy | None:
        return next((remedy for remedy in self.remedies if remedy.tool == tool.name), None)

    def repairs(self, tool: Tool, effect: str | None) -> Sequence[str]:
        """The tools with which an agent can repair that effect of that write."""
        remedy = self.remedy_for(tool)
        return remedy.repairs.get(effect or "", ()) if remedy else ()
