"""Playing each task's gold calls once, to learn its starting rows and the columns of every table."""

from collections.abc import Iterator
from dataclasses import dataclass

from statewitness_sandbox import BadInput
from statewitness_sandbox.benchmark.domain import StoredBenchmark
from statewitness_sandbox.benchmark.pool import AdapterPool
from statewitness_sandbox.benchmark.protocol import Description, Rows, Task, TaskList
from statewitness_sandbox.benchmark.state import StoredTask
from statewitness_sandbox.benchmark.tables import HANDOFFS, columns_in, differing
from statewitness_sandbox.benchmark.tools import tools_of
from statewitness_sandbox.benchmark.world import send, snapshot_of
from statewitness_sandbox.contracts.change import Row
from statewitness_sandbox.contracts.messages import Request
from statewitness_sandbox.contracts.tools import Tool, unwrapped
from statewitness_sandbox.contracts.world import DEADLINE_SECONDS
from statewitness_sandbox.errors import unknown

Tools = dict[str, dict[str, Tool]]
"""By actor."""


@dataclass(frozen=True)
class SurveyedTask:
    task: Task
    """Its gold calls name the real tools, and all exist."""
    stored: StoredTask


def survey(pool: AdapterPool) -> tuple[StoredBenchmark, list[SurveyedTask]]:
    with pool.borrow(DEADLINE_SECONDS) as process:
        description = pool.description
        assert description
        tools: Tools = {
            "agent": tools_of(description, "agent"),
            "customer": tools_of(description, "customer"),
        }
        shared: Rows | None = None
        tasks, seen = [], list[tuple[str, Row]]()
        for name in dict.fromkeys(process.ask(TaskList, "tasks").tasks):
            task = _checked(name, process.ask(Task, "start", task=name), tools)
            rows = process.snapshot() if shared is None else snapshot_of(process, shared)
            seen += _new_rows(shared or {}, rows)
            shared = rows if shared is None else shared
            tasks.append(SurveyedTask(task, StoredTask.of(name, task.customer_tools, shared, rows)))
            for call in task.gold:
                send(
                    process,
                    tools[call.actor],
                    Request(tool=call.tool, arguments=call.arguments, actor=call.actor),
                )
                before, rows = rows, snapshot_of(process, rows)
                seen += _new_rows(before, rows)
    assert shared is not None
    _check_tables(description, shared)
    return StoredBenchmark(description=description, columns=columns_in(seen, shared), rows=shared), tasks


def _new_rows(before: Rows, after: Rows) -> Iterator[tuple[str, Row]]:
    return ((table, row) for table, _, _, row in differing(before, after) if row is not None)


def _check_tables(description: Description, rows: Rows) -> None:
    if HANDOFFS in rows:
        raise BadInput(f"The adapter has a table {HANDOFFS}, and that name is ours. Give it another.")
    if stray := set(description.marks.noise) - rows.keys():
        raise BadInput(f"The adapter's marks.noise: {unknown('table', min(stray), rows)}")


def _checked(name: str, task: Task, tools: Tools) -> Task:
    gold, warnings, offered = [], list(task.warnings), task.customer_tools
    if stray := set(offered or ()) - tools["customer"].keys():
        raise BadInput(f"Task {name}: {unknown('tool of the customer', min(stray), tools['customer'])}")
    for call in task.gold:
        known = tools[call.actor]
        if call.tool not in known:
            raise BadInput(f"Task {name}: {unknown(f'tool of the {call.actor}', call.tool, known)}")
        tool, arguments = unwrapped(known, call.tool, call.arguments)
        wraps, compare = known[call.tool].wraps, call.compare
        if wraps and tool != call.tool and compare is not None:
            compare = None if wraps.arguments in compare else []
        gold.append(call.model_copy(update={"tool": tool, "arguments": arguments, "compare": compare}))
        needed = known[tool].through or tool
        if call.actor == "customer" and offered is not None and needed not in offered:
            offered = [*offered, needed]
            warnings.append(f"The import gave the customer {needed}, which only its gold calls had them use.")
    return task.model_copy(update={"gold": gold, "warnings": warnings, "customer_tools": offered})
