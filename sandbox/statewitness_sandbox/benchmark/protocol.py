"""What an adapter answers. docs/benchmarks.md describes each request."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from statewitness_sandbox.contracts.change import Row
from statewitness_sandbox.contracts.tools import Permission, Wrapping

Rows = dict[str, dict[str, Row]]
"""Each table's rows by their keys, as the adapter gives them."""
Caller = Literal["agent", "customer"]


class Reply(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class ToolEntry(Reply):
    name: str = Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")
    description: str = ""
    parameters: dict[str, Any] = {"type": "object", "properties": {}}
    actor: Caller = "agent"
    permission: Permission
    hands_off: bool = False
    wraps: Wrapping | None = None
    through: str | None = None


class Marks(Reply):
    """`noise` names tables. The others name columns, as `table.column` or `*.column`."""

    noise: list[str] = []
    free_text: list[str] = []
    loose: list[str] = []
    bookkeeping: list[str] = []
    ordered: list[str] = []


class Description(Reply):
    protocol: Literal[1]
    name: str = Field(min_length=1)
    version: str = ""
    tools: list[ToolEntry] = Field(min_length=1)
    marks: Marks = Marks()
    has_score: bool = False
    max_calls: int = Field(default=100, ge=1)
    max_turns: int = Field(default=100, ge=1)

    @model_validator(mode="after")
    def _tools_fit_together(self) -> Self:
        by_name = {tool.name: tool for tool in self.tools}
        for tool in self.tools:
            if by_name[tool.name] is not tool:
                raise ValueError(f"two tools are named {tool.name}")
            if tool.hands_off and tool.permission == "read":
                raise ValueError(f"{tool.name} hands off, so its permission cannot be read")
            wrapper = by_name.get(tool.through or "")
            if tool.through and not (wrapper and wrapper.wraps and wrapper.actor == tool.actor):
                raise ValueError(
                    f"{tool.name} is called through {tool.through}, which is no tool of the {tool.actor} "
                    "that has `wraps`"
                )
        return self


class TaskList(Reply):
    tasks: list[str] = Field(min_length=1)


class GoldEntry(Reply):
    tool: str
    arguments: dict[str, Any] = {}
    actor: Caller = "agent"
    required: bool = False
    compare: list[str] | None = None
    """The arguments that a required call must have. By default, all."""


class Allowance(Reply):
    table: str
    where: Row = {}
    columns: list[str] = []
    note: str | None = None


class Task(Reply):
    brief: str = Field(min_length=1)
    policy: str = ""
    gold: list[GoldEntry] = []
    customer_tools: list[str] | None = None
    """Those that the customer is offered. By default, all."""
    tell: list[str] = []
    rubric: list[str] = []
    may_change: list[Allowance] = []
    warnings: list[str] = []


class CallResult(Reply):
    ok: bool
    result: Any = None


class Snapshot(Reply):
    tables: dict[str, dict[str, Row] | None]
    """None for a table that is as it was in this process's last snapshot."""


class Score(Reply):
    reward: float = Field(ge=0, le=1)
    failed: list[str] = []
    left_out: list[str] = []
