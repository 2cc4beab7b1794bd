"""What grading needs to know of a domain, however its tools are implemented."""

import hashlib
import inspect
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from functools import cached_property
from typing import Any, ClassVar, Literal, Protocol

import sqlalchemy as sa

from statewitness_sandbox.contracts.change import Diff
from statewitness_sandbox.contracts.checks import Check
from statewitness_sandbox.contracts.identifiers import Identifiers
from statewitness_sandbox.contracts.makers import Maker, Model, Values, table_name
from statewitness_sandbox.contracts.noise import Noise, NoiseEntry
from statewitness_sandbox.contracts.remedies import Remedy
from statewitness_sandbox.contracts.schema import Table
from statewitness_sandbox.contracts.tools import Tool
from statewitness_sandbox.errors import BadInput, unknown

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
    is_application: ClassVar[bool] = False
    """True of a real application, whose tables and tools were not named with grading in mind."""
    is_benchmark: ClassVar[bool] = False
    """True of another benchmark's code, which declares no owners, consent or money. Its worlds are scored."""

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
    noise: Sequence[NoiseEntry] = ()
    """Tables and columns whose changes do not count unless a scenario names them, such as an audit log."""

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
    def customer_tools(self) -> Mapping[str, Tool]:
        """What the customer can do for themself, as on their phone. None has the name of an agent's tool."""
        return {}

    @property
    def invariant_rules(self) -> Sequence[str]:
        """In words."""
        return ()

    def tool_named(self, name: str) -> Tool:
        """The customer's or the agent's."""
        return self.customer_tools.get(name) or self.tools[name]

    @property
    def outside_services(self) -> Sequence[str]:
        """The tables of a real application's requests to others. A fault can name one as its effect."""
        return ()

    @property
    def customer_table(self) -> str | None:
        return None if self.customers is None else table_name(self.customers)

    @property
    def logs_customer_in(self) -> bool:
        """If so, who the caller is is settled before the conversation starts."""
        return False

    @property
    def zone(self) -> tzinfo:
        """That of its local time, which a time without an offset is in."""
        return (self.now and self.now.tzinfo) or UTC

    @cached_property
    def identifiers(self) -> Identifiers:
        return Identifiers(self.tables, is_application=self.is_application)

    @cached_property
    def noise_index(self) -> Noise:
        return Noise(self.noise, self.tables, self.customer_table)

    def validate(self) -> None:
        """Raises `BadInput` for a mistake under `noise` or `known_as`, or in a tool's name."""
        _ = self.noise_index
        if shared := self.customer_tools.keys() & set(self.tools):
            raise BadInput(f"the agent and the customer both have a tool named {min(shared)}. Rename one.")
        for table, function in self.known_as.items():
            if table not in self.tables:
                raise BadInput(f"under known_as: {unknown('table', str(table), self.tables)}")
            try:
                inspect.signature(function).bind(None, None)
            except (TypeError, ValueError):
                raise BadInput(
                    f"known_as[{table!r}] must be a function of (seeder, row) that returns a list of names, "
                    'such as lambda _, row: [row["name"]].'
                ) from None

    @cached_property
    def codes(self) -> dict[str, str]:
        """The finding codes of its own checks, each with its advice."""
        return {code: advice for check in self.checks for code, advice in check.codes.items()}

    @cached_property
    def clauses(self) -> list[str]:
        """The names of the policy's clauses, each written as `[name]` at the start of a line or list item."""
        return re.findall(r"^[ \t\ufeff]*(?:[-*] |\d+\. )?\[([\w.-]+)\] ", self.policy, re.MULTILINE)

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

    def is_incidental(self, table: str, column: str) -> bool:
        """True of bookkeeping and of noise."""
        return self.tables[table].columns[column].bookkeeping or self.noise_index.has_column(table, column)

    def is_noise(self, diff: Diff) -> bool:
        """True of any change in a table of noise, and of an update of noise and at most bookkeeping."""
        noise, fields = self.noise_index, diff.fields
        return noise.has_table(diff.table) or (
            diff.before is not None
            and diff.after is not None
            and any(noise.has_column(diff.table, name) for name in fields)
            and all(self.is_incidental(diff.table, name) for name in fields)
        )

    def not_checked(self) -> Iterable[str]:
        """Sentences for a certificate, on what this kind of world cannot show."""
        return ()

    def remedy_for(self, tool: Tool) -> Remedy | None:
        return next((remedy for remedy in self.remedies if remedy.tool == tool.name), None)

    def repairs(self, tool: Tool, effect: str | None) -> Sequence[str]:
        """The tools with which an agent can repair that effect of that write."""
        remedy = self.remedy_for(tool)
        return remedy.repairs.get(effect or "", ()) if remedy else ()
