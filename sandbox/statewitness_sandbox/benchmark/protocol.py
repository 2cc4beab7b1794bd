"""What an adapter answers. docs/how-to/benchmarks.md describes each request."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from statewitness_sandbox.contracts.change import Row
from statewitness_sandbox.contracts.tools import Permission, Wrapping

Rows = dict[str, dict[str, Row]]
"""Each table's rows by their keys, as the adapter gives them."""
Caller = Literal["agent", "customer"]


class Reply(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, coerce_numbers_to_str=True, use_attribute_docstrings=True
    )


class ToolEntry(Reply):
    name: str = Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")
    """As the model sees it."""
    description: str = ""
    """As the model sees it."""
    parameters: dict[str, Any] = {"type": "object", "properties": {}}
    """A JSON Schema."""
    actor: Caller = "agent"
    """Who calls it."""
    permission: Permission
    """Its tier."""
    hands_off: bool = False
    """It passes the customer to a person."""
    wraps: Wrapping | None = None
    """It calls another tool: the arguments that hold that tool's `name`, and its `arguments` as JSON text."""
    through: str | None = None
    """The tool that wraps this one, which is then not offered."""


class Marks(Reply):
    """`noise` names tables. The others name columns, as `table.column` or `*.column`."""

    noise: list[str] = []
    """Tables that are only logs."""
    free_text: list[str] = []
    """Columns with this mark."""
    loose: list[str] = []
    """Columns with this mark."""
    bookkeeping: list[str] = []
    """Columns with this mark."""
    ordered: list[str] = []
    """Columns with this mark."""


class Description(Reply):
    protocol: Literal[1]
    """The version of this protocol."""
    name: str = Field(min_length=1)
    """The domain's."""
    version: str = ""
    """The benchmark's."""
    tools: list[ToolEntry] = Field(min_length=1)
    """The agent's and the customer's."""
    marks: Marks = Marks()
    """How changes are compared."""
    has_score: bool = False
    """Whether it answers `score`."""
    max_calls: int = Field(default=100, ge=1)
    """The cap on a trial's calls."""
    max_turns: int = Field(default=100, ge=1)
    """The cap on a trial's turns."""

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
    """Their ids."""


class GoldEntry(Reply):
    tool: str
    """Its name."""
    arguments: dict[str, Any] = {}
    """Those of the call."""
    actor: Caller = "agent"
    required: bool = False
    """The agent must make this call."""
    compare: list[str] | None = None
    """The arguments that a required call must have. By default, all."""


class Allowance(Reply):
    table: str
    """The table that may change."""
    where: Row = {}
    """Only its rows with these values."""
    columns: list[str] = []
    """Only these columns."""
    note: str | None = None
    """The change passes with this note."""


class Task(Reply):
    brief: str = Field(min_length=1)
    """What the customer is told to do."""
    policy: str = ""
    """The agent's."""
    gold: list[GoldEntry] = []
    """The calls of one right solution."""
    customer_tools: list[str] | None = None
    """Those that the customer is offered. By default, all."""
    tell: list[str] = []
    """As in a scenario."""
    rubric: list[str] = []
    """As in a scenario."""
    may_change: list[Allowance] = []
    """Allowed changes."""
    warnings: list[str] = []
    """As in a scenario."""


class CallResult(Reply):
    ok: bool
    """False if the tool refused."""
    result: Any = None
    """What the caller is shown."""


class Snapshot(Reply):
    tables: dict[str, dict[str, Row] | None]
    """Every table's rows by their keys, or null if it is as in this process's last snapshot.

    Each row of a table named `assertions` has `holds`, which must end true.
    """


class Score(Reply):
    reward: float = Field(ge=0, le=1)
    """From 0 to 1."""
    failed: list[str] = []
    """The parts that failed."""
    left_out: list[str] = []
    """The parts that were not scored."""


class Replies(Reply):
    """What an adapter answers to each `op`."""

    describe: Description
    """It has the `start_seconds` of `benchmark.json`. The others have a minute."""
    tasks: TaskList
    """The ids of the tasks."""
    start: Task
    """Is sent `task`. It must reset every row."""
    call: CallResult
    """Is sent `tool`, `arguments` and `actor`."""
    snapshot: Snapshot
    """A call's changes are the difference between the snapshots before and after it."""
    score: Score | None = None
    """Is sent `said`, the agent's messages, and `finished`. If it fails, only the reward is left out."""
