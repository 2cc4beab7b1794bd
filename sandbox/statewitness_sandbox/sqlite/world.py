"""One trial's mock world: its own database, journal and ids, behind the domain's tools."""

import json
import random
import re
import sqlite3
import traceback
from collections import Counter
from contextlib import ExitStack, closing, suppress
from copy import copy
from datetime import datetime
from typing import Any

from pydantic_core import to_json, to_jsonable_python

from statewitness_sandbox.contracts.change import Breach, Change
from statewitness_sandbox.contracts.messages import FORBIDDEN_SQL, Answer, Control, Execution, Request
from statewitness_sandbox.errors import Refused, SandboxError, unknown
from statewitness_sandbox.sqlite.application import Application
from statewitness_sandbox.sqlite.context import Context
from statewitness_sandbox.sqlite.databases import raw
from statewitness_sandbox.sqlite.journal import Journal
from statewitness_sandbox.sqlite.service import PythonTool

MAX_RESULT_BYTES = 5_000_000
_SQL = re.compile(
    r'[";]\s*(?:(?:drop|alter|create)\s+(?:\w+\s+)?(?:table|index|trigger|view)|pragma\s|attach\s)|_journal',
    re.IGNORECASE,
)


class SqliteWorld:
    def __init__(self, application: Application, database: bytes, seed: int) -> None:
        self._application = application
        self._database = database
        self._seed = seed
        self._closing = ExitStack()
        self._connection = self._closing.enter_context(application.databases.open(database))
        self.sqlite = raw(self._connection)
        self.journal = Journal(self.sqlite, application.tables)
        self._changes: list[Change] = []
        self._ids: Counter[str] = Counter()
        self._answered: dict[tuple[str, str], tuple[dict[str, Any], Answer]] = {}
        self._checkpoints: list[tuple[Any, ...]] = []

    def execute(self, request: Request, at: datetime, control: Control | None = None) -> Execution:
        control = control or Control()
        if control.from_start:
            with closing(SqliteWorld(self._application, self._database, self._seed)) as fresh:
                return fresh.execute(request, at)
        if control.dry_run:
            self.checkpoint()
            try:
                return self.execute(request, at)
            finally:
                self.rewind()
        tools = self._application.tools[request.actor]
        if not (tool := tools.get(request.tool)):
            return Execution(
                **vars(Answer.error("unknown_tool", unknown("tool", request.tool, tools))), at=at
            )
        self.sqlite.clock.now, self.sqlite.authorizer.refused = at, None
        context = Context(
            tool.contract, self._connection, self.sqlite, self._new_id, self.journal, control.effect_counts
        )
        crash = None
        try:
            answer = self._run_idempotently(tool, context, request, control)
        except Refused as refusal:
            answer = Answer.error(refusal.code, refusal.message)
        except Exception:
            answer, crash = Answer.error("internal_error", "The service failed."), traceback.format_exc()
        attempt = self.sqlite.authorizer.refused
        if attempt and _SQL.search(json.dumps(request.arguments, default=str).replace("\\n", " ")):
            # The agent wrote the statement, so this is its own doing and no fault of the tool's.
            answer, crash = Answer.error(FORBIDDEN_SQL, f"It is not allowed to {attempt}."), None
        elif attempt:
            answer = Answer.error("internal_error", "The service failed.")
            crash = (
                f"{tool.name} tried to {attempt}, which is refused. Tools may change only rows: any other "
                "change would be missed by grading, or would last into later trials."
            )
        context.close()
        changes = context.changes + self.journal.take()
        self._changes += changes
        return Execution(
            **vars(answer), at=context.now, changes=changes, effects=context.reached, crash=crash
        )

    def breaches(self, now: datetime) -> list[Breach]:
        return self._application.breaches(self.sqlite, now, self._changes)

    def checkpoint(self) -> None:
        self.sqlite.begin_temporary()
        self._checkpoints.append(tuple(map(copy, (self.journal, self._changes, self._ids, self._answered))))

    def rewind(self) -> None:
        self.journal, self._changes, self._ids, self._answered = self._checkpoints.pop()
        try:
            self.sqlite.undo_temporary()
        except sqlite3.Error:
            raise SandboxError("A tool ended the transaction in SQL of its own.") from None

    def interrupt(self) -> None:
        self.sqlite.interrupt()

    def close(self) -> None:
        with self._closing, suppress(SandboxError):
            while self._checkpoints:
                self.rewind()

    def _run_idempotently(
        self, tool: PythonTool, context: Context, request: Request, control: Control
    ) -> Answer:
        arguments = tool.contract.parse(request.arguments)
        if not (tool.contract.idempotency_key and (key := arguments.pop("idempotency_key"))):
            return _run(tool, context, arguments)
        if (tool.name, key) not in self._answered:
            answer = _run(tool, context, arguments)
            self._answered[tool.name, key] = (arguments, control.answer_to_repeats or answer)
            return answer
        first_arguments, answer = self._answered[tool.name, key]
        if first_arguments != arguments:
            raise Refused("idempotency_conflict", "This idempotency key was used with other arguments.")
        return answer

    def _new_id(self, prefix: str) -> str:
        self._ids[prefix] += 1
        first = random.Random(f"{self._seed}/{prefix}").randrange(1_000_000, 9_000_000)
        return f"{prefix}-{first + self._ids[prefix]}"


def _run(tool: PythonTool, context: Context, arguments: dict[str, Any]) -> Answer:
    try:
        result = to_jsonable_python(tool.function(context, **arguments), inf_nan_mode="strings")
    except Refused as refusal:
        if refusal.code not in tool.contract.errors:
            raise ValueError(f"{tool.name} does not declare the error {refusal.code!r}.") from refusal
        raise
    context.commit()
    if len(to_json(result)) > MAX_RESULT_BYTES:
        raise ValueError(f"The result of {tool.name} is over the limit of {MAX_RESULT_BYTES:,} bytes.")
    return Answer(ok=True, result=result)
