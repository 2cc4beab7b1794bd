"""A task's starting rows, as they were when the suite was imported. Reading them starts no process."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NoReturn

from statewitness_sandbox.benchmark.protocol import Reply, Rows
from statewitness_sandbox.benchmark.tables import KEY, cells_of, differing
from statewitness_sandbox.contracts.change import Breach, Change, Row
from statewitness_sandbox.contracts.makers import Values
from statewitness_sandbox.contracts.tools import Tool
from statewitness_sandbox.contracts.world import InitialState
from statewitness_sandbox.errors import BadInput


class StoredTask(Reply):
    """The file that a scenario names as its `data`."""

    task: str
    customer_tools: list[str] | None = None
    rows: dict[str, dict[str, Row | None]] = {}
    """Those that differ from the rows that the tasks share. None for one that it lacks."""

    @classmethod
    def of(cls, task: str, customer_tools: list[str] | None, shared: Rows, own: Rows) -> "StoredTask":
        rows: dict[str, dict[str, Row | None]] = {}
        for table, key, _, row in differing(shared, own):
            rows.setdefault(table, {})[key] = row
        return cls(task=task, customer_tools=customer_tools, rows=rows)

    def laid_over(self, shared: Rows) -> Rows:
        return shared | {
            table: {key: row for key, row in {**shared.get(table, {}), **rows}.items() if row is not None}
            for table, rows in self.rows.items()
        }


@dataclass(frozen=True, eq=False, kw_only=True)
class TaskState(InitialState):
    """Its own reader and builder too, since its rows never change."""

    task: StoredTask
    rows: Rows
    seeder = None

    @property
    def customer_tools(self) -> Mapping[str, Tool]:
        names = self.task.customer_tools
        return {n: tool for n, tool in super().customer_tools.items() if names is None or n in names}

    def reader(self) -> AbstractContextManager["TaskState"]:
        return nullcontext(self)

    def builder(self, key: str) -> AbstractContextManager["TaskState"]:
        return nullcontext(self)

    def find(self, table: str, where: Row) -> list[Row]:
        rows, found = self.rows.get(table, {}), self.domain.tables[table]
        keys = [str(where[KEY])] if KEY in where else rows
        cells = (cells_of(found, key, rows[key]) for key in keys if key in rows)
        return [row for row in cells if all(row[name] == value for name, value in where.items())]

    def newest(self, table: str, count: int) -> list[Row]:
        latest = list(self.rows.get(table, {}).items())[::-1][:count]
        return [cells_of(self.domain.tables[table], key, row) for key, row in latest]

    def breaches_after(self, changes: Sequence[Change], now: datetime) -> list[Breach] | None:
        return []  # an adapter declares no invariants

    def insert(self, table: str, values: Values) -> NoReturn:
        raise BadInput("the benchmark makes each task's starting rows, so none can be added or changed.")

    def update(self, table: str, key: Values, values: Values) -> NoReturn:
        self.insert(table, values)

    def build(self) -> "TaskState":
        return replace(self)
