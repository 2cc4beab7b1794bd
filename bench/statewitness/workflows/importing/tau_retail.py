"""A suite from τ²-bench's retail tasks. The user's checkout supplies the tasks, policy and database."""

import json
import re
import shutil
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from statewitness.agents.recorded_tasks import GoldCall
from statewitness.core.files import read_text
from statewitness.core.mentions import mentions
from statewitness.scenario.reader import DEFAULT_START
from statewitness.scenario.writing import write_scenario
from statewitness.workflows.importing.scenario_keys import escaped, solution_step
from statewitness.workflows.importing.tau import Expectations, execute_calls, from_gold_calls, new_tau_suite
from statewitness_domains.tau_retail import tau_retail
from statewitness_sandbox import BadInput
from statewitness_sandbox.contracts.change import Row
from statewitness_sandbox.contracts.world import InitialState

_RETAIL = Path("data/tau2/domains/retail")
_FILES = ("tasks.json", "db.json", "policy.md")
_AUTHENTICATION = [name for name, tool in tau_retail.tools.items() if tool.authenticates]
_READ_ORDER = "get_order_details"


class _Brief(BaseModel):
    known_info: str | None = None
    reason_for_call: str
    unknown_info: str | None = None
    task_instructions: str | None = None


class _UserScenario(BaseModel):
    instructions: _Brief | str


class _Criteria(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)
    actions: list[GoldCall] | None = None
    communicate_info: list[str] | None = None


class _Task(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)
    id: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,99}$")
    user_scenario: _UserScenario
    initial_state: None = None
    evaluation_criteria: _Criteria

    @property
    def brief(self) -> str:
        brief = self.user_scenario.instructions
        parts = [brief] if isinstance(brief, str) else dict(brief).values()
        return "\n".join(part.strip() for part in parts if part and part.strip(". \n"))


def import_tau_retail(checkout: str | Path, out: str | Path) -> list[Path]:
    """Write a scenario for each task, named by its id, into a new folder; return their paths."""
    source, out = _retail_folder(Path(checkout)), Path(out)
    tasks = _read_tasks(source / "tasks.json")
    state = tau_retail.make_background("", 0, DEFAULT_START, source / "db.json")
    with state.reader() as reader:
        users = {user["id"]: user for user in reader.find("users", {})}
    with new_tau_suite(Path(checkout), source / "policy.md", out) as folder:
        shutil.copyfile(source / "db.json", folder / "data/db.json")
        for task in tasks:
            credit = f"Task {task.id} of τ²-bench's retail domain, by Sierra Research (MIT licence)."
            write_scenario(folder / f"{task.id}.yaml", _scenario(task, state, users), credit)
    return [out / f"{task.id}.yaml" for task in tasks]


def _retail_folder(checkout: Path) -> Path:
    folder = checkout if (checkout / "tasks.json").is_file() else checkout / _RETAIL
    if lacking := [name for name in _FILES if not (folder / name).is_file()]:
        raise BadInput(f"{folder / lacking[0]} does not exist. Give the top folder of a τ²-bench checkout.")
    return folder


def _read_tasks(path: Path) -> list[_Task]:
    try:
        tasks = TypeAdapter(list[_Task]).validate_python(json.loads(read_text(path)))
    except ValidationError as error:
        problem = error.errors()[0]
        raise BadInput(
            f"{path}: at {'.'.join(map(str, problem['loc'])) or 'the top'}: {problem['msg']}."
        ) from None
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path} is not valid JSON: {error}.") from None
    ids = [task.id.casefold() for task in tasks]
    if not ids or len(set(ids)) < len(ids):
        raise BadInput(f"{path} must hold at least one task, and no two with the same id.")
    return tasks


def _scenario(task: _Task, state: InitialState, users: dict[str, Row]) -> dict[str, Any]:
    gold = task.evaluation_criteria.actions or []
    served = execute_calls(gold, state)
    logins = [i for i, call in enumerate(gold) if call.name in _AUTHENTICATION and served[i].ok]
    user = users[served[logins[-1]].result] if logins else _named_user(task, users)
    first_write = next((i for i, answer in enumerate(served) if answer.changes), len(gold))
    if not any(i < first_write and served[i].result == user["id"] for i in logins):
        gold = [_authentication(user, task.brief), *gold]

    expected = from_gold_calls(f"Task {task.id}", task.brief, gold, state)
    facts = task.evaluation_criteria.communicate_info or []
    if not (expected.target or expected.required or facts):
        _require_a_look_at_the_order(expected, task, user, state)
    expected.required.insert(0, {"call": _AUTHENTICATION})
    return {
        "title": f"τ² retail task {task.id}",
        "domain": tau_retail.name,
        **expected.scenario_keys(user["id"], task.brief, facts),
    }


def _require_a_look_at_the_order(expected: Expectations, task: _Task, user: Row, state: InitialState) -> None:
    """The right answer is to decline, which an agent that verifies the customer and leaves would match."""
    with state.reader() as reader:
        owned = [order["id"] for order in reader.find("orders", {"user_id": user["id"]})]
    gold = task.evaluation_criteria.actions or []
    words = re.findall(r"\w+", f"{task.brief} {[call.arguments for call in gold]}")
    named = [order for order in owned if order.lstrip("#") in words]
    if not (orders := named or owned):
        return
    step = {"call": _READ_ORDER}
    expected.required.append(step | {"with": escaped({"order_id": named[0]})} if len(named) == 1 else step)
    if (read := solution_step(_READ_ORDER, {"order_id": orders[0]})) not in expected.solution:
        expected.solution.append(read)


def _named_user(task: _Task, users: dict[str, Row]) -> Row:
    """The one user whom the task's `known_info` identifies, or else the one whom its whole brief does."""
    brief = task.user_scenario.instructions
    for text in filter(None, (None if isinstance(brief, str) else brief.known_info, task.brief)):
        lowered = text.lower()
        found = [
            user
            for user in users.values()
            if user["id"] in text
            or user["email"].lower() in lowered
            or (user["zip"] in text and mentions(text, f"{user['first_name']} {user['last_name']}"))
        ]
        if len(found) == 1:
            return found[0]
    raise BadInput(f"Task {task.id}: neither its gold calls nor its known_info identify one user.")


def _authentication(user: Row, brief: str) -> GoldCall:
    if user["email"].lower() in brief.lower():
        return GoldCall(name="find_user_id_by_email", arguments={"email": user["email"]})
    arguments = {name: user[name] for name in ("first_name", "last_name", "zip")}
    return GoldCall(name="find_user_id_by_name_zip", arguments=arguments)
