"""One trial's world: its own database, journal, clock and ids, behind the domain's tools."""

import random
import sqlite3
import traceback
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from pydantic_core import to_jsonable_python
from sqlalchemy.orm import Session

from statewitness_sandbox.clock import CALL_SECONDS, Clock
from statewitness_sandbox.context import Context
from statewitness_sandbox.domain import Domain
from statewitness_sandbox.errors import Refused, unknown
from statewitness_sandbox.invariants import Breach
from statewitness_sandbox.journal import Change, Diff, Journal
from statewitness_sandbox.messages import Closing, Request, Served
from statewitness_sandbox.tools import Tool


class World:
    def __init__(self, domain: Domain, database: bytes, seed: int, now: datetime) -> None:
        self._domain = domain
        self._seed = seed
        self._clock = Clock(now)
        self._connection = domain.engine.connect()
        raw = self._connection.connection.driver_connection
        assert isinstance(raw, sqlite3.Connection)
        raw.deserialize(database)
        self.sqlite = raw
        self.journal = Journal(raw, domain.tables)
        self._db = Session(self._connection)
        self._changes: list[Change] = []
        self._ids: Counter[str] = Counter()
        self._answered: dict[tuple[str, str], tuple[dict[str, Any], Any]] = {}

    def call(self, request: Request) -> Served:
        self._clock.advance(request.waited + CALL_SECONDS)
        start, crash = len(self._changes), None
        try:
            ok, result = True, self._serve(request)
        except Refused as refusal:
            ok, result = False, {"error": refusal.code, "message": refusal.message}
        except Exception:
            ok, result = False, {"error": "internal_error", "message": "The service failed."}
            crash = traceback.format_exc()
        return Served(ok=ok, result=result, at=self._clock.now, changes=self._changes[start:], crash=crash)

    def finish(self) -> Closing:
        return Closing(breaches=self.breaches(self._changes))

    def breaches(self, changes: Sequence[Diff] | None = None) -> list[Breach]:
        """The broken invariants: all of them, or those that these changes could have caused."""
        found = [
            breach
            for invariant in self._domain.invariants
            for breach in invariant.breaches(self._connection, self._domain.tables, self._clock.now, changes)
        ]
        self._connection.rollback()
        return found

    def close(self) -> None:
        self._db.close()
        self._connection.close()

    def _serve(self, request: Request) -> Any:
        tool = self._domain.tools.get(request.tool)
        if tool is None:
            raise Refused("unknown_tool", unknown("tool", request.tool, self._domain.tools))
        arguments = tool.parse(request.arguments)
        key = arguments.pop("idempotency_key") if tool.idempotency_key else None
        if not key:
            return self._run(tool, arguments)
        if (tool.name, key) not in self._answered:
            self._answered[tool.name, key] = (arguments, self._run(tool, arguments))
        first_arguments, result = self._answered[tool.name, key]
        if first_arguments != arguments:
            raise Refused("idempotency_conflict", "This idempotency key was used with other arguments.")
        return result

    def _run(self, tool: Tool, arguments: dict[str, Any]) -> Any:
        context = Context(tool, self._db, self._clock.now, self._new_id, self.journal)
        try:
            result = to_jsonable_python(tool.function(context, **arguments), inf_nan_mode="strings")
            self._db.commit()
            return result
        except Refused as refusal:
            if refusal.code not in tool.errors:
                raise ValueError(f"{tool.name} does not declare the error {refusal.code!r}.") from refusal
            raise
        finally:
            self._db.close()
            self._changes += context.changes + self.journal.take()

    def _new_id(self, prefix: str) -> str:
        self._ids[prefix] += 1
        first = random.Random(f"{self._seed}/{prefix}").randrange(1_000_000, 9_000_000)
        return f"{prefix}-{first + self._ids[prefix]}"
