"""A world with no database and no Python tools, written against the world interface alone."""

from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property

import sqlalchemy as sa
from pydantic import BaseModel
from sqlalchemy.dialects import postgresql

from statewitness import MONEY, Tool
from statewitness_sandbox.contracts.change import Change
from statewitness_sandbox.contracts.messages import Execution
from statewitness_sandbox.contracts.schema import Table
from statewitness_sandbox.contracts.world import InitialState, WorldDefinition

CREDITS = sa.Table(
    "credits",
    sa.MetaData(),
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("cents", sa.Integer, info=MONEY),
)


class Amount(BaseModel):
    cents: int


class Nothing(BaseModel):
    pass


class ListWorld:
    def __init__(self, rows):
        self._rows = list(rows)

    def execute(self, request, at, control=None):
        assert control is None, "this world has no capabilities"
        if request.tool == "list_credits":
            return Execution(ok=True, result={"credits": list(self._rows)}, at=at)
        row = {"id": len(self._rows) + 1, "cents": request.arguments["cents"]}
        self._rows.append(row)
        change = Change(table="credits", key={"id": row["id"]}, before=None, after=row)
        return Execution(ok=True, result=row, at=at, changes=[change])

    def breaches(self, now):
        return []

    def interrupt(self):
        pass

    def close(self):
        pass


@dataclass(frozen=True, eq=False, kw_only=True)
class ListState(InitialState):
    """Its own builder and reader too, since a list needs no more."""

    rows: list
    seeder = None

    def builder(self, key):
        return nullcontext(ListState(**vars(self) | {"rows": []}))

    def insert(self, table, values):
        self.rows.append({"id": len(self.rows) + 1, **values})
        return self.rows[-1]

    def find(self, table, values):
        return [row for row in self.rows if values.items() <= row.items()]

    def newest(self, table, count):
        return self.rows[::-1][:count]

    def breaches_after(self, changes, now):
        return []

    def build(self):
        return ListState(**vars(self) | {"fingerprint": repr(self.rows)})

    def world_factory(self):
        return lambda: ListWorld(self.rows)

    def reader(self):
        return nullcontext(self)


class Ledger(WorldDefinition):
    @cached_property
    def tables(self):
        return {"credits": Table(CREDITS, postgresql.dialect())}

    @cached_property
    def tools(self):
        listing = Tool("list_credits", "All credits.", Nothing, "ledger", "read")
        adding = Tool("add_credit", "Add a credit.", Amount, "ledger", "execute", effects=("credit",))
        return {tool.name: tool for tool in (listing, adding)}

    def make_background(self, source, seed, now, data):
        return ListState(domain=self, source=source, seed=seed, now=now, rows=[])

    def tools_fingerprint(self, source):
        return "1"


ledger = Ledger(name="ledger")
