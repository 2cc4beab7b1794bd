"""What the τ importers share: the suite's folder, and a task's target and solution from its gold calls."""

import logging
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import permutations
from pathlib import Path
from typing import Any

from statewitness.agents.recorded_tasks import GoldCall
from statewitness.checks.transient_changes import find_transient_changes
from statewitness.execution.proof import prove
from statewitness.scenario.given import escape
from statewitness.scenario.suite import load_suite
from statewitness.scenario.writing import new_suite
from statewitness.workflows.importing.scenario_keys import Executed, escaped, insert_entry, solution_step
from statewitness_sandbox import BadInput
from statewitness_sandbox.contracts.change import Change, Diff, fold
from statewitness_sandbox.contracts.domain import DomainContract
from statewitness_sandbox.contracts.messages import Request
from statewitness_sandbox.contracts.world import InitialState
from statewitness_sandbox.embedded import Embedded
from statewitness_sandbox.errors import unknown
from statewitness_sandbox.faults.proxy import CallOutcome, open_proxy

log = logging.getLogger(__name__)

_ASKS_FOR_A_PERSON = re.compile(r"\b(human|representative|supervisor|manager|transfer)", re.IGNORECASE)
_DECLINES_A_PERSON = re.compile(r"(\b(no|not|never)|n't)\b[^.,;]*\b(be|get) transferred", re.IGNORECASE)
# τ-bench compares this list in order, but the same people travel in any. Its policy allows five.
_PASSENGERS, _MAX_PASSENGERS = ("reservations", "passengers"), 5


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
        return {
            "data": "data/db.json",
            "policy": "data/policy.md",
            "customer": {
                "is": escape(customer),
                "ticket": ticket_of(brief),
            },
            "target": self.target,
            "passing": self.passing,
            "allow": self.allow or [{"insert": "handoffs", "note": "The task needs no hand-off."}],
            "steps": {"required": self.required} if self.required else None,
            "tell": tell,
            "warnings": self.warnings,
            "solution": [*self.solution, closing_step(tell)],
        }


def ticket_of(brief: str) -> str:
    return escape(f'This is the customer\'s request. In it, "you" is the customer.\n{brief}')


def closing_step(tell: Sequence[str]) -> dict[str, str]:
    facts = f"Here is what you asked about: {'; '.join(tell)}."
    return {"say": facts if tell else "Your request has been dealt with."}


def execute_calls(calls: Sequence[GoldCall], state: InitialState) -> list[CallOutcome]:
    with open_proxy(Embedded(), state) as proxy:
        return [proxy.call(Request(tool=call.name, arguments=call.arguments)) for call in calls]


def from_gold_calls(task: str, brief: str, gold: Sequence[GoldCall], state: InitialState) -> Expectations:
    """A hand-off changes nothing in τ's databases, so it is at most a required step, never in the target."""
    expected, domain = Expectations(), state.domain
    calls: list[tuple[int, Sequence[Change]]] = []
    if stray := [call.name for call in gold if call.name not in domain.tools]:
        raise BadInput(f"{task}: " + unknown("tool", stray[0], domain.tools))
    outcomes = execute_calls(gold, state)
    expected.target = target_of(gold, outcomes, domain)
    for call, served in zip(gold, outcomes, strict=True):
        tool = domain.tools[call.name]
        if not served.ok and (tool.writes or served.result["error"] == "invalid_arguments"):
            warning = f"dropped the rejected gold call {call.name}: {served.result['message']}"
            log.warning("warning: %s: %s", task, warning)
            expected.warnings.append(f"The import {warning}")
            continue
        if not tool.hands_off:
            calls.append((len(calls), served.changes))
        elif call.name not in expected.required:
            expected.allow += [{"insert": change.table} for change in served.changes]
            if not needs_a_person(brief, is_served=bool(expected.target)):
                continue
            expected.required.append(call.name)
        expected.solution.append(solution_step(call.name, call.arguments, ok=served.ok))

    expected.passing = [
        {"update": diff.table, "where": escaped(diff.key), "to": {column: escaped(diff.after[column])}}
        for _, diff, column, _ in find_transient_changes(domain, calls, targeted=set())
        if column and diff.after
    ]
    return expected


def needs_a_person(brief: str, *, is_served: bool) -> bool:
    """A gold hand-off is not required if the customer declines it, or is served and never asks for it."""
    return not _DECLINES_A_PERSON.search(brief) and (not is_served or bool(_ASKS_FOR_A_PERSON.search(brief)))


def target_of(
    calls: Sequence[GoldCall], outcomes: Sequence[CallOutcome], domain: DomainContract
) -> list[object]:
    """The entries for what the calls changed, hand-offs apart."""
    executed = [
        (call.arguments, served.changes)
        for call, served in zip(calls, outcomes, strict=True)
        if not domain.tools[call.name].hands_off
    ]
    net = fold(change for _, changes in executed for change in changes)
    return [entry for diff in net if (entry := target_entry(diff, domain, executed))]


def target_entry(diff: Diff, domain: DomainContract, executed: Executed) -> dict[str, object] | None:
    table = domain.tables[diff.table]
    if diff.after is None:
        return {"delete": diff.table, "where": escaped(diff.key)}
    columns = (table.columns[name] for name in diff.fields)
    cells = {c.name: escaped(diff.after[c.name]) for c in columns if not (c.bookkeeping or c.free_text)}
    for name, cell in cells.items():
        if (diff.table, name) == _PASSENGERS and 1 < len(cell) <= _MAX_PASSENGERS:
            cells[name] = {"one_of": sorted(map(list, permutations(cell)), key=repr)}
    if diff.before is None:
        return insert_entry(table, diff, cells, executed)
    return {"update": diff.table, "where": escaped(diff.key), "to": cells} if cells else None
