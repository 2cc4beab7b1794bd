"""A mock domain: tables, services written in Python, seed data and invariants."""

import inspect
import sys
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path

import sqlalchemy as sa

from statewitness_sandbox.contracts.messages import Actor
from statewitness_sandbox.contracts.schema import Table
from statewitness_sandbox.contracts.tools import Tool
from statewitness_sandbox.contracts.world import WorldDefinition
from statewitness_sandbox.hashing import digest
from statewitness_sandbox.sources import source_files
from statewitness_sandbox.sqlite.application import Application
from statewitness_sandbox.sqlite.background import seeded_database
from statewitness_sandbox.sqlite.databases import connect, find_rows
from statewitness_sandbox.sqlite.initial_state import SqliteState
from statewitness_sandbox.sqlite.invariants import Invariant
from statewitness_sandbox.sqlite.owners import owners_of_rows
from statewitness_sandbox.sqlite.seeding import Seeder
from statewitness_sandbox.sqlite.service import Service
from statewitness_sandbox.sqlite.tool_code import tool_code_digest


@dataclass(frozen=True, eq=False, kw_only=True)
class Domain(WorldDefinition):
    capabilities = frozenset({"effects", "snapshot"})

    metadata: sa.MetaData
    services: Sequence[Service]
    background: Callable[[Seeder], None] | None = None
    """Fills the database that every scenario starts from. It runs once for each seed."""
    invariants: Sequence[Invariant] = ()
    events: Sequence[Service] = ()
    """What the world can do by itself, declared as tools are. Scenarios trigger them; agents cannot."""
    customer_services: Sequence[Service] = ()
    """What the customer can do, declared as tools are. An agent can only ask them to."""

    @cached_property
    def application(self) -> Application:
        zone = self.now.tzinfo if self.now else None
        services: dict[Actor, Sequence[Service]] = {
            "agent": self.services,
            "world": self.events,
            "customer": self.customer_services,
        }
        return Application(self.name, self.metadata, services, self.invariants, zone)

    @cached_property
    def tables(self) -> dict[str, Table]:
        return self.application.tables

    @cached_property
    def tools(self) -> dict[str, Tool]:
        return {name: tool.contract for name, tool in self.application.tools["agent"].items()}

    @cached_property
    def world_tools(self) -> dict[str, Tool]:
        return {name: tool.contract for name, tool in self.application.tools["world"].items()}

    @cached_property
    def customer_tools(self) -> dict[str, Tool]:
        return {name: tool.contract for name, tool in self.application.tools["customer"].items()}

    @property
    def invariant_rules(self) -> list[str]:
        return [invariant.rule for invariant in self.invariants]

    def make_background(self, source: str, seed: int, now: datetime, data: Path | None = None) -> SqliteState:
        if self.now and not now.tzinfo:
            now = now.replace(tzinfo=self.now.tzinfo)
        database = seeded_database(self.application, self._fill, f"{self.name}/{seed}", now, data)
        with closing(connect(database)) as connection:
            self.application.check_starting_rows(connection, now)
            return SqliteState(
                domain=self,
                application=self.application,
                background=database,
                source=source,
                seed=seed,
                now=now,
                fingerprint=digest([find_rows(connection, table, {}) for table in self.tables.values()]),
                owners=owners_of_rows(self, connection),
            )

    def tools_fingerprint(self, source: str) -> str:
        tools = [tool for by_name in self.application.tools.values() for tool in by_name.values()]
        files = set(source_files(source).values())
        for function in (inspect.unwrap(tool.function) for tool in tools):
            # It may come from another package, or from a file that was loaded by its path.
            if (
                (file := Path(inspect.getfile(function))) not in files
                and file.suffix == ".py"
                and file.is_file()
            ):
                in_package = function.__module__ in sys.modules and "." in function.__module__
                files.update(source_files(function.__module__ if in_package else str(file)).values())
        schemas = [tool.contract.schema for tool in tools]
        with closing(
            connect(seeded_database(self.application, lambda _: None, "", datetime.min, None))
        ) as empty:
            created = empty.execute("SELECT name, sql FROM sqlite_master WHERE name NOT GLOB '_journal*'")
            # By line, since a copied table's constraints come in another order in each process.
            tables = {
                name: sorted(line.strip(", ") for line in (sql or "").splitlines()) for name, sql in created
            }
        return digest(
            schemas, sorted(tables.items()), tool_code_digest(sorted(files), [tool.name for tool in tools])
        )

    def _fill(self, seeder: Seeder) -> None:
        if self.knowledge:
            for row in self.knowledge.rows:
                seeder.insert(self.knowledge.table, **row)
        if self.background:
            self.background(seeder)
