"""A scenario's target and solution, worked out from another benchmark's gold calls."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import AliasChoices, BaseModel, Field

from statewitness.checks.detours import passing_states
from statewitness.scenario.given import escape
from statewitness_sandbox import BadInput
from statewitness_sandbox.contracts.change import Change, Diff, fold
from statewitness_sandbox.contracts.domain import DomainContract
from statewitness_sandbox.contracts.messages import Request
from statewitness_sandbox.contracts.world import InitialState
from statewitness_sandbox.embedded import Embedded
from statewitness_sandbox.errors import unknown
from statewitness_sandbox.faults.proxy import Served, open_proxy

log = logging.getLogger(__name__)


class GoldCall(BaseModel):
    name: str
    arguments: dict[str, Any] = Field({}, validation_alias=AliasChoices("arguments", "kwargs"))


@dataclass
class Derived:
    """Values for a scenario file's keys."""

    target: list[object] = field(default_factory=list)
    passing: list[object] = field(default_factory=list)
    allow: list[object] = field(default_factory=list)
    required: list[object] = field(default_factory=list)
    solution: list[object] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def scenario_keys(self, customer: str, brief: str, facts: Sequence[str]) -> dict[str, Any]:
        """The keys of a τ task, from `customer` on. Its `brief` is written to the simulated user."""
        tell = [escape(fact) for fact in facts if fact.strip()]
        reply = (
            f"Here is what you asked about: {'; '.join(tell)}."
            if tell
            else "Your request has been dealt with."
        )
        return {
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


def answers_to(calls: Sequence[GoldCall], state: InitialState) -> list[Served]:
    with open_proxy(Embedded(), state) as proxy:
        return [proxy.call(Request(tool=call.name, arguments=call.arguments)) for call in calls]


def from_gold_calls(task: str, gold: Sequence[GoldCall], state: InitialState) -> Derived:
    """A hand-off leaves no mark in τ's databases, so here it is a required step and no part of the target."""
    derived, domain = Derived(), state.domain
    calls: list[tuple[int, Sequence[Change]]] = []
    for call, served in zip(gold, answers_to(gold, state), strict=True):
        if not (tool := domain.tools.get(call.name)):
            raise BadInput(f"{task}: " + unknown("tool", call.name, domain.tools))
        if not served.ok and (tool.writes or served.result["error"] == "invalid_arguments"):
            warning = f"dropped the rejected gold call {call.name}: {served.result['message']}"
            log.warning("warning: %s: %s", task, warning)
            derived.warnings.append(f"The import {warning}")
            continue
        step = {"call": call.name, "with": escaped(call.arguments)}
        derived.solution.append(step if served.ok else step | {"fails": True})
        if not tool.hands_off:
            calls.append((len(calls), served.changes))
        elif call.name not in derived.required:
            derived.required.append(call.name)
            derived.allow += [{"insert": change.table} for change in served.changes]

    net = fold(change for _, changes in calls for change in changes)
    derived.target = [entry for diff in net if (entry := _target_entry(diff, domain))]
    derived.passing = [
        {"update": diff.table, "where": escaped(diff.key), "to": {column: escaped(diff.after[column])}}
        for _, diff, column, _ in passing_states(domain, calls, targeted=set())
        if column and diff.after
    ]
    return derived


def _target_entry(diff: Diff, domain: DomainContract) -> dict[str, object] | None:
    table = domain.tables[diff.table]
    if diff.after is None:
        return {"delete": diff.table, "where": escaped(diff.key)}
    columns = (table.columns[name] for name in diff.fields)
    cells = {c.name: escaped(diff.after[c.name]) for c in columns if not (c.bookkeeping or c.free_text)}
    if diff.before is None:
        generated = table.key if len(table.key) == 1 else ()
        return {
            "insert": diff.table,
            "with": {name: cell for name, cell in cells.items() if name not in generated},
        }
    return {"update": diff.table, "where": escaped(diff.key), "to": cells} if cells else None


def escaped(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: escaped(item) for key, item in value.items()}
    if isinstance(value, list):
        return [escaped(item) for item in value]
    return escape(value) if isinstance(value, str) else value
