"""What the τ importers share: the suite's folder, and a task's target and solution from its gold calls."""

import logging
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, BaseModel, Field

from statewitness.checks.transient_changes import find_transient_changes
from statewitness.execution.proof import prove
from statewitness.scenario.given import escape
from statewitness.scenario.suite import load_suite
from statewitness.scenario.writing import new_suite
from statewitness.workflows.importing.scenario_keys import escaped, insert_entry, solution_step
from statewitness_sandbox import BadInput
from statewitness_sandbox.contracts.change import Change, Diff, fold
from statewitness_sandbox.contracts.domain import DomainContract
from statewitness_sandbox.contracts.messages import Request
from statewitness_sandbox.contracts.world import InitialState
from statewitness_sandbox.embedded import Embedded
from statewitness_sandbox.errors import unknown
from statewitness_sandbox.faults.proxy import CallOutcome, open_proxy

log = logging.getLogger(__name__)


@contextmanager
def new_tau_suite(checkout: Path, policy: Path, out: Path) -> Iterator[Path]:
    """Holds the policy and licence. The caller adds `data/db.json` and scenarios, which are then proved."""
    with new_suite(out) as folder:
        (folder / "data").mkdir()
        shutil.copyfile(policy, folder / "data/policy.md")
        if (checkout / "LICENSE").is_file():
            shutil.copyfile(checkout / "LICENSE", folder / "data/LICENSE")
        yield folder
        prove(load_suite(folder))


class GoldCall(BaseModel):
    name: str
    arguments: dict[str, Any] = Field({}, validation_alias=AliasChoices("arguments", "kwargs"))


@dataclass
class Expectations:
    """The parts of a scenario that follow from the gold calls."""

    target: list[object] = field(default_factory=list)
    passing: list[object] = field(default_factory=list)
    allow: list[object] = field(default_factory=list)
    required: list[object] = field(default_factory=list)
    solution: list[object] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def scenario_keys(self, customer: str, brief: str, facts: Sequence[str]) -> dict[str, Any]:
        """All the keys after `domain`. `brief` is τ's instruction to its simulated user."""
        tell = [escape(fact) for fact in facts if fact.strip()]
        reply = (
            f"Here is what you asked about: {'; '.join(tell)}."
            if tell
            else "Your request has been dealt with."
        )
        return {
            "data": "data/db.json",
            "policy": "data/policy.md",
            "customer": {
                "is": escape(customer),
                "ticket": escape(f'This is the customer\'s request. In it, "you" is the customer.\n{brief}'),
            },
            "target": self.target,
            "passing": self.passing,
            "allow": self.allow or [{"insert": "handoffs", "note": "The task needs no hand-off."}],
            "steps": {"required": self.required} if self.required else None,
            "tell": tell,
            "warnings": self.warnings,
            "solution": [*self.solution, {"say": reply}],
        }


def execute_calls(calls: Sequence[GoldCall], state: InitialState) -> list[CallOutcome]:
    with open_proxy(Embedded(), state) as proxy:
        return [proxy.call(Request(tool=call.name, arguments=call.arguments)) for call in calls]


def from_gold_calls(task: str, gold: Sequence[GoldCall], state: InitialState) -> Expectations:
    """A hand-off changes nothing in τ's databases, so it becomes a required step, not part of the target."""
    expected, domain = Expectations(), state.domain
    calls: list[tuple[int, Sequence[Change]]] = []
    for call, served in zip(gold, execute_calls(gold, state), strict=True):
        if not (tool := domain.tools.get(call.name)):
            raise BadInput(f"{task}: " + unknown("tool", call.name, domain.tools))
        if not served.ok and (tool.writes or served.result["error"] == "invalid_arguments"):
            warning = f"dropped the rejected gold call {call.name}: {served.result['message']}"
            log.warning("warning: %s: %s", task, warning)
            expected.warnings.append(f"The import {warning}")
            continue
        expected.solution.append(solution_step(call.name, call.arguments, ok=served.ok))
        if not tool.hands_off:
            calls.append((len(calls), served.changes))
        elif call.name not in expected.required:
            expected.required.append(call.name)
            expected.allow += [{"insert": change.table} for change in served.changes]

    net = fold(change for _, changes in calls for change in changes)
    expected.target = [entry for diff in net if (entry := _target_entry(diff, domain))]
    expected.passing = [
        {"update": diff.table, "where": escaped(diff.key), "to": {column: escaped(diff.after[column])}}
        for _, diff, column, _ in find_transient_changes(domain, calls, targeted=set())
        if column and diff.after
    ]
    return expected


def _target_entry(diff: Diff, domain: DomainContract) -> dict[str, object] | None:
    table = domain.tables[diff.table]
    if diff.after is None:
        return {"delete": diff.table, "where": escaped(diff.key)}
    columns = (table.columns[name] for name in diff.fields)
    cells = {c.name: escaped(diff.after[c.name]) for c in columns if not (c.bookkeeping or c.free_text)}
    if diff.before is None:
        return insert_entry(table, cells)
    return {"update": diff.table, "where": escaped(diff.key), "to": cells} if cells else None
