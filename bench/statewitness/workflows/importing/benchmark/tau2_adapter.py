"""The adapter for τ²-bench. It runs in the Python that has τ²-bench, and imports nothing of statewitness.

python adapter.py DOMAIN RETRIEVAL [SPLIT]
"""

import hashlib
import inspect
import json
import os
import random
import re
import sys
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]

WRAPPERS = {
    "agent": ("call_discoverable_agent_tool", "agent_tool_name"),
    "customer": ("call_discoverable_user_tool", "discoverable_tool_name"),
}
UNLOCK = "unlock_discoverable_agent_tool"
REQUESTORS = {"agent": "assistant", "customer": "user"}
LOGS = ["agent_discoverable_tools", "user_discoverable_tools", "user_discoverable_tool_calls"]
MARKS = {
    "free_text": ["accounts.closure_reason", "bills.line_items"],
    "loose": [
        "*.address",
        "*.shipping_address",
        "*.full_name",
        "*.customer_name",
        "verification_history.name",
    ],
    "bookkeeping": ["verification_history.time_verified"],
}
UNGRADED = "The benchmark does not grade this change."


class Adapter:
    def __init__(self, domain: str, retrieval: str, split: str | None = None) -> None:
        from tau2.registry import registry

        if domain not in registry.get_domains():
            sys.exit(f"τ²-bench has no domain {domain!r}. Choose from: {', '.join(registry.get_domains())}")
        self.domain, self.retrieval = domain, retrieval
        self.make = registry.get_env_constructor(domain)
        load = registry.get_tasks_loader(domain)
        self.by_id = {task.id: task for task in (load(split) if split else load())}
        self.sent: Json = {}

    def describe(self) -> Json:
        self.start(next(iter(self.by_id)))
        tools = [tool for actor, kit in self.kits().items() for tool in tools_of(actor, kit)]
        marks = MARKS | {"noise": [name for name in LOGS if name in self.tables()]}
        about = {"name": f"tau2_{self.domain}", "version": self.version(), "has_score": True}
        return {"protocol": 1, **about, "tools": tools, "marks": marks, "max_calls": 200}

    def tasks(self) -> Json:
        return {"tasks": list(self.by_id)}

    def start(self, task: str) -> Json:
        from tau2.data_model.tasks import EvaluationCriteria

        self.task = found = self.by_id[task]
        self.criteria = criteria = found.evaluation_criteria or EvaluationCriteria()
        self.basis = {each.value for each in criteria.reward_basis}
        gold = criteria.actions or []
        read = {each.arguments.get("agent_tool_name") for each in gold if each.name == WRAPPERS["agent"][0]}
        options = {"retrieval_variant": self.retrieval, "task": found, "read_log_allowlist": read}
        self.options = {k: v for k, v in options.items() if k in inspect.signature(self.make).parameters}
        # Telecom names a new bill at random.
        numbers = random.Random(0)
        uuid.uuid4 = lambda: uuid.UUID(int=numbers.getrandbits(128), version=4)
        self.env, state = self.make(**self.options), found.initial_state
        self.messages = list((state and state.message_history) or [])
        data, actions = (state.initialization_data, state.initialization_actions) if state else (None, None)
        self.env.set_state(data, actions, self.messages)
        return {
            "brief": str(found.user_scenario),
            "policy": self.env.get_policy(),
            "gold": [self.gold_call(each) for each in gold],
            "customer_tools": found.user_tools,
            "tell": criteria.communicate_info or [],
            "rubric": criteria.nl_assertions or [] if "NL_ASSERTION" in self.basis else [],
            "may_change": [] if "DB" in self.basis else list(self.ungraded()),
            "warnings": ["It starts in mid-conversation, and the agent is not shown the earlier messages."]
            if self.messages
            else [],
        }

    def call(self, tool: str, arguments: Json, actor: str) -> Json:
        from tau2.data_model.message import AssistantMessage, ToolCall, UserMessage

        role = REQUESTORS[actor]
        call = ToolCall(id=f"call-{len(self.messages)}", name=tool, arguments=arguments, requestor=role)
        answer = self.env.get_response(call)  # make_tool_call would skip sync_tools
        self.messages += [
            (AssistantMessage if actor == "agent" else UserMessage)(role=role, tool_calls=[call]),
            answer,
        ]
        # A search says how long it took, which would make no two conversations alike.
        text = re.sub(r"\s*\[Timing: [^\]]*\]$", "", answer.content or "")
        if answer.error or text.startswith(("Error:", "Failed to ")):  # banking returns its refusals
            return {"ok": False, "result": text}
        try:
            return {"ok": True, "result": json.loads(text) if text.startswith(("{", "[")) else text}
        except ValueError:
            return {"ok": True, "result": text}

    def snapshot(self) -> Json:
        earlier, self.sent = self.sent, self.tables()
        return {
            "tables": {name: None if earlier.get(name) == rows else rows for name, rows in self.sent.items()}
        }

    def score(self, said: list[str], finished: bool) -> Json:
        from tau2.data_model.message import AssistantMessage
        from tau2.data_model.simulation import SimulationRun
        from tau2.evaluator.evaluator import EvaluationType, evaluate_simulation

        # τ²-bench would have a model of its own choosing judge the assertions that are in words.
        left_out = ["NL_ASSERTION"] if "NL_ASSERTION" in self.basis and self.criteria.nl_assertions else []
        task = self.task.model_copy(
            update={"evaluation_criteria": self.criteria.model_copy(update={"nl_assertions": None})}
        )
        run = SimulationRun(
            id="trial",
            task_id=task.id,
            start_time="",
            end_time="",
            duration=0,
            termination_reason="user_stop" if finished else "max_steps",
            messages=[*self.messages, *(AssistantMessage(role="assistant", content=text) for text in said)],
        )
        info = evaluate_simulation(
            run, task, EvaluationType.ALL, False, self.domain, env_kwargs=self.options, strict_replay=False
        )
        failed = [part.value for part, reward in (info.reward_breakdown or {}).items() if reward < 1]
        return {
            "reward": info.reward,
            "failed": failed if finished else ["TERMINATION"],
            "left_out": left_out,
        }

    def kits(self) -> Json:
        return {
            actor: kit for actor, kit in (("agent", self.env.tools), ("customer", self.env.user_tools)) if kit
        }

    def tables(self) -> Json:
        """The task's assertions are rows too, so that the target and the history hold them."""
        assertions = self.criteria.env_assertions or [] if "ENV_ASSERTION" in self.basis else []
        holds = {
            name_of(each): {"holds": self.env.run_env_assertion(each, raise_assertion_error=False)}
            for each in assertions
        }
        tables = tables_of(self.env.tools.db, "") | self.customers_tables() | {"assertions": holds}
        for row in tables.get("accounts", {}).values():
            # Banking writes a balance as $5.00 or as 5.00, according to the tool that changed it last.
            if re.fullmatch(r"-?\d+(\.\d+)?", amount := re.sub("[$,]", "", str(row.get("current_holdings")))):
                row["current_holdings"] = float(amount)
        return tables

    def customers_tables(self) -> Json:
        db = self.env.user_tools and self.env.user_tools.db
        return {} if db is None or type(db) is type(self.env.tools.db) else tables_of(db, "customer_")

    def gold_call(self, action: Any) -> Json:
        compare = action.arguments if action.compare_args is None else action.compare_args
        return {
            "tool": action.name,
            "arguments": action.arguments,
            "actor": "agent" if action.requestor == "assistant" else "customer",
            "required": "ACTION" in self.basis and action.name != UNLOCK,
            "compare": [name for name in compare if name not in ("summary", "time_verified")],
        }

    def ungraded(self) -> Iterator[Json]:
        """What a right agent may change besides, where the gold calls are not meant to give the end state."""
        yield from ({"table": name} for name in self.customers_tables())
        if "verification_history" in self.tables():
            yield {"table": "verification_history", "note": UNGRADED}
        # The customer may pay, and get their line back, before it turns out that they need a person.
        if "ACTION" in self.basis and re.search(
            "overdue_bill_suspension|contract_end_suspension", self.task.id
        ):
            yield {"table": "bills", "where": {"status": "Overdue"}, "columns": ["status"], "note": UNGRADED}
            if "contract_end_suspension" not in self.task.id:
                line = {"phone_number": self.env.user_tools.db.surroundings.phone_number}
                yield {
                    "table": "lines",
                    "where": line,
                    "columns": ["status", "suspension_start_date"],
                    "note": UNGRADED,
                }

    def version(self) -> str:
        """It changes with τ²-bench's code, this domain's data and this file."""
        import tau2
        from tau2.utils.utils import DATA_DIR

        data = Path(DATA_DIR, "tau2", "domains", self.domain.partition("-")[0])
        files = [*sorted(Path(tau2.__file__).parent.rglob("*.py")), *sorted(data.rglob("*")), Path(__file__)]
        hashed = hashlib.sha256(self.retrieval.encode())
        for file in filter(Path.is_file, files):
            hashed.update(file.read_bytes())
        return hashed.hexdigest()[:16]


def name_of(assertion: Any) -> str:
    arguments = ", ".join(f"{name}={value}" for name, value in assertion.arguments.items())
    return f"{assertion.func_name}({arguments}) is {assertion.assert_value}"


def tools_of(actor: str, kit: Any) -> Iterator[Json]:
    from tau2.environment.tool import as_tool

    wrapper, name_argument = WRAPPERS[actor]
    for name, method in kit.tools.items():
        tool = {
            key: as_tool(method).openai_schema["function"][key]
            for key in ("name", "description", "parameters")
        }
        hands_off = actor == "agent" and "transfer_to_human" in name
        suggests = hands_off or (kit.tool_mutates_state(name) and name != UNLOCK)
        permission = "execute" if kit.tool_type(name).value == "write" else "suggest" if suggests else "read"
        yield tool | {
            "actor": actor,
            "permission": permission,
            "hands_off": hands_off,
            "wraps": {"name": name_argument, "arguments": "arguments"} if name == wrapper else None,
            "through": wrapper if kit.is_discoverable(name) else None,
        }


def tables_of(db: Any, prefix: str) -> Json:
    """A field of the database is rows by their keys, a list of rows that each begin with one, or one row."""
    tables: Json = {}
    for name, value in db.model_dump(mode="json").items():
        if isinstance(value, dict) and "data" in value and value.keys() <= {"data", "notes"}:
            value = value["data"]
        if isinstance(value, list) and all(isinstance(row, dict) and row for row in value):
            keys = [str(next(iter(row.values()))) for row in value]
            value = dict(
                zip(keys if len(set(keys)) == len(keys) else map(str, range(len(keys))), value, strict=True)
            )
        if not isinstance(value, dict):
            value = {"value": value}
        tables[prefix + name] = (
            value if all(isinstance(row, dict) for row in value.values()) else {name: value}
        )
    return tables


def main() -> None:
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # whatever τ²-bench prints goes to the log
    os.environ.update(LITELLM_LOCAL_MODEL_COST_MAP="True", LOGURU_LEVEL="ERROR")
    try:
        adapter = Adapter(*sys.argv[1:])
    except ModuleNotFoundError as error:
        sys.exit(f"{sys.executable} has {error.msg.lower()}. Install τ²-bench there, as its own README says.")
    for line in sys.stdin:
        request = json.loads(line)
        print(json.dumps(getattr(adapter, request.pop("op"))(**request)), file=replies, flush=True)


if __name__ == "__main__":
    main()
