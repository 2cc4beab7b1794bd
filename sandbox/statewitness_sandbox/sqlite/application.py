"""The part of a mock domain that runs: its tables, its tools' functions and its invariants."""

from collections.abc import Mapping, Sequence
from datetime import datetime, tzinfo

import sqlalchemy as sa

from statewitness_sandbox.contracts.change import Breach, Diff
from statewitness_sandbox.contracts.messages import Actor
from statewitness_sandbox.contracts.schema import Table
from statewitness_sandbox.errors import BadInput
from statewitness_sandbox.sqlite.databases import Database, DatabasePool
from statewitness_sandbox.sqlite.invariants import Invariant
from statewitness_sandbox.sqlite.service import PythonTool, Service


class Application:
    def __init__(
        self,
        name: str,
        metadata: sa.MetaData,
        services: Mapping[Actor, Sequence[Service]],
        invariants: Sequence[Invariant],
        zone: tzinfo | None,
    ) -> None:
        self.name = name
        self.metadata = metadata
        self.databases = DatabasePool(metadata, zone)
        dialect = self.databases.engine.dialect
        self.tables = {str(table.name): Table(table, dialect) for table in metadata.tables.values()}
        self.tools: dict[Actor, dict[str, PythonTool]] = {
            actor: self._by_name(own) for actor, own in services.items()
        }
        self.invariants = invariants

    def breaches(
        self, connection: Database, now: datetime, changes: Sequence[Diff] | None = None
    ) -> list[Breach]:
        """The broken invariants: all of them, or those that these changes could have caused."""
        connection.clock.now = now
        return [
            breach
            for invariant in self.invariants
            for breach in invariant.breaches(connection, self.databases.engine.dialect, now, changes)
        ]

    def check_starting_rows(
        self, connection: Database, now: datetime, added: Sequence[Diff] | None = None
    ) -> None:
        if breaches := self.breaches(connection, now, added):
            raise BadInput(f"in the starting rows, {breaches[0]}.")

    def _by_name(self, services: Sequence[Service]) -> dict[str, PythonTool]:
        tools: dict[str, PythonTool] = {}
        for tool in (tool for service in services for tool in service.tools):
            if tools.setdefault(tool.name, tool) is not tool:
                raise BadInput(f"The domain {self.name} has two tools named {tool.name}. Rename one.")
        return tools
