"""A suite from τ-bench's airline tasks. The user's checkout supplies the tasks, policy and database.

The tasks are Python source there, so they are read from a recorded results file, which repeats them as data.
"""

import json
from collections.abc import Iterator
from itertools import permutations
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from statewitness.agents.recorded_tasks import GoldCall
from statewitness.core.files import read_text
from statewitness.scenario.given import escape
from statewitness.scenario.reader import DEFAULT_START
from statewitness.scenario.writing import write_scenario
from statewitness.workflows.importing.tau import execute_calls, from_gold_calls, new_tau_suite
from statewitness_domains.tau.data_file import DataFile
from statewitness_domains.tau_airline import tau_airline
from statewitness_domains.tau_airline.records import Database, Flight, Reservation, User
from statewitness_domains.tau_airline.references import broken_references
from statewitness_sandbox import BadInput
from statewitness_sandbox.contracts.world import InitialState

_RESULTS = "historical_trajectories/gpt-4o-airline.json"
_POLICY = "tau_bench/envs/airline/wiki.md"
_PARTS = {part: f"tau_bench/envs/airline/data/{part}.json" for part in ("flights", "users", "reservations")}
_LOOKUPS = ["get_user_details", "get_reservation_details"]
_MAX_REORDERED_BOOKINGS = 4


class _Task(BaseModel):
    user_id: str
    instruction: str
    actions: list[GoldCall]
    outputs: list[str]


class _Info(BaseModel):
    task: _Task | None = None
    """Absent where the run raised."""


class _Result(BaseModel):
    task_id: int = Field(ge=0, le=10**9)
    info: _Info


def import_tau_airline(checkout: str | Path, out: str | Path) -> list[Path]:
    """Write a scenario for each task, named by its id, into a new folder; return their paths."""
    checkout, out = Path(checkout), Path(out)
    for name in (_RESULTS, _POLICY, *_PARTS.values()):
        if not (checkout / name).is_file():
            raise BadInput(f"{checkout / name} does not exist. Give the top folder of a τ-bench checkout.")
    tasks = _read_tasks(_file(checkout, _RESULTS))
    users = _check_data(checkout).users
    for number, task in tasks.items():
        if task.user_id not in users:
            raise BadInput(f"Task {number}: {checkout / _PARTS['users']} has no user {task.user_id!r}.")
    with new_tau_suite(checkout, checkout / _POLICY, out) as folder:
        joined = {part: json.loads(read_text(checkout / name)) for part, name in _PARTS.items()}
        (folder / "data/db.json").write_text(json.dumps(joined, separators=(",", ":")), encoding="utf-8")
        state = tau_airline.make_background("", 0, DEFAULT_START, folder / "data/db.json")
        for number, task in tasks.items():
            credit = f"Task {number} of τ-bench's airline domain, by Sierra Research (MIT licence)."
            write_scenario(folder / f"{number}.yaml", _scenario(number, task, state), credit)
    return [out / f"{number}.yaml" for number in tasks]


def _file(checkout: Path, name: str) -> DataFile:
    return DataFile(checkout / name, f"τ-bench's {name}")


def _read_tasks(file: DataFile) -> dict[int, _Task]:
    tasks: dict[int, _Task] = {}
    for index, result in enumerate(file.parse(list[_Result])):
        if (task := result.info.task) and tasks.setdefault(result.task_id, task) != task:
            raise file.malformed(
                f"{index}.info.task", f"task {result.task_id} differs from its earlier trial"
            )
    if not tasks:
        raise file.malformed("", "it holds no tasks")
    return dict(sorted(tasks.items()))


def _check_data(checkout: Path) -> Database:
    """Validate the three files before they are joined, so that an error names the user's own file."""
    files = {part: _file(checkout, name) for part, name in _PARTS.items()}
    database = Database(
        files["flights"].parse(dict[str, Flight]),
        files["users"].parse(dict[str, User]),
        files["reservations"].parse(dict[str, Reservation]),
    )
    for part, place, problem in broken_references(database):
        raise files[part].malformed(place, problem)
    return database


def _scenario(number: int, task: _Task, state: InitialState) -> dict[str, Any]:
    expected = from_gold_calls(f"Task {number}", task.instruction, task.actions, state)
    if not (expected.target or expected.required or task.outputs):
        # The right answer is to decline, which doing nothing would match. So require a look at the records.
        expected.required.append({"call": _LOOKUPS})
        if not any(call.name in _LOOKUPS for call in task.actions):
            expected.solution.insert(0, {"call": _LOOKUPS[0], "with": {"user_id": escape(task.user_id)}})
    return {
        "title": f"τ airline task {number}",
        "domain": tau_airline.name,
        **expected.scenario_keys(task.user_id, task.instruction, task.outputs),
        "alternatives": list(_other_booking_orders(number, task, state)),
        # No brief asks for the transfer that the gold calls make.
        "severity": {"missed_escalation": "fail"},
    }


def _other_booking_orders(number: int, task: _Task, state: InitialState) -> Iterator[dict[str, Any]]:
    """Reservations get their ids in the order of booking, so each order has a target of its own."""
    places = [index for index, call in enumerate(task.actions) if call.name == "book_reservation"]
    if not 1 < len(places) <= _MAX_REORDERED_BOOKINGS:
        return
    for order in list(permutations(places))[1:]:
        moved = dict(zip(places, order, strict=True))
        gold = [task.actions[moved.get(index, index)] for index in range(len(task.actions))]
        if all(served.ok for served in execute_calls(gold, state)):
            expected = from_gold_calls(f"Task {number}", task.instruction, gold, state)
            keys = expected.scenario_keys(task.user_id, task.instruction, task.outputs)
            yield {"target": keys["target"], "solution": keys["solution"]}
