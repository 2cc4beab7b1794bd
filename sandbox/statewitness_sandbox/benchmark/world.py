"""One trial on another benchmark's code."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from statewitness_sandbox.benchmark.process import AdapterProcess
from statewitness_sandbox.benchmark.protocol import CallResult, Rows, Score, Task
from statewitness_sandbox.benchmark.state import TaskState
from statewitness_sandbox.benchmark.tables import HANDOFFS, KEY, cells_of, changes_between, differing
from statewitness_sandbox.contracts.change import Breach, Change
from statewitness_sandbox.contracts.messages import Answer, Control, Execution, Request, Reward
from statewitness_sandbox.contracts.tools import Tool, wrapped
from statewitness_sandbox.errors import SandboxError, unknown


def send(process: AdapterProcess, tools: Mapping[str, Tool], request: Request) -> Answer:
    """The adapter gets the call as the benchmark's own agent would make it."""
    name, arguments = wrapped(tools, request.tool, request.arguments)
    reply = process.ask(CallResult, "call", tool=name, arguments=arguments, actor=request.actor)
    return Answer(ok=True, result=reply.result) if reply.ok else Answer.error("refused", str(reply.result))


def snapshot_of(process: AdapterProcess, earlier: Rows) -> Rows:
    rows = process.snapshot()
    if odd := rows.keys() ^ earlier.keys():
        raise process.error(f"Only some snapshots have the table {min(odd)}. Each must list every table.")
    return rows


class BenchmarkWorld:
    def __init__(self, process: AdapterProcess, state: TaskState, *, has_score: bool) -> None:
        self._process = process
        self._state = state
        self._has_score = has_score
        self._hand_offs = 0
        process.ask(Task, "start", task=state.task.task)
        self._rows = snapshot_of(process, state.rows)
        for table, key, _, _ in differing(state.rows, self._rows):
            raise process.error(
                f"The task starts with another {table}[{key}] than when it was imported. "
                "Import it again, or if `start` does not reset that row, fix the adapter."
            )

    def execute(self, request: Request, at: datetime, control: Control | None = None) -> Execution:
        domain, by_agent = self._state.domain, request.actor == "agent"
        tools = domain.tools if by_agent else domain.customer_tools
        usable = tools if by_agent else self._state.customer_tools
        tool = tools.get(request.tool)
        if not tool or (tool.through or tool.name) not in usable:
            offered = (name for name, each in usable.items() if not each.through)
            return Execution(
                **vars(Answer.error("unknown_tool", unknown("tool", request.tool, offered))), at=at
            )
        answer = send(self._process, tools, request)
        before, self._rows = self._rows, snapshot_of(self._process, self._rows)
        changes = changes_between(before, self._rows, domain.tables)
        if tool.hands_off and answer.ok:
            changes.append(self._hand_off(tool))
        return Execution(**vars(answer), at=at, changes=changes)

    def breaches(self, now: datetime) -> list[Breach]:
        return []

    def reward(self, said: Sequence[str], *, finished: bool) -> Reward | None:
        """A failure here leaves the trial as it is, or a resume would give a failing agent another try."""
        if not self._has_score:
            return None
        try:
            score = self._process.ask(Score, "score", said=said, finished=finished)
        except SandboxError as error:
            return Reward(value=None, problem=str(error))
        return Reward(value=score.reward, failed=score.failed, left_out=score.left_out)

    def close(self) -> None:
        """The next `start` resets the adapter."""

    def _hand_off(self, tool: Tool) -> Change:
        self._hand_offs += 1
        row = cells_of(self._state.domain.tables[HANDOFFS], str(self._hand_offs), {"tool": tool.name})
        return Change(table=HANDOFFS, key={KEY: row[KEY]}, before=None, after=row)
