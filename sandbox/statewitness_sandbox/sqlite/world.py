"""One trial's world: its own database, journal, clock and ids, behind the domain's tools."""

import math
import random
import traceback
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from copy import copy
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any, NamedTuple

from pydantic_core import to_json, to_jsonable_python
from sqlalchemy.orm import Session

from statewitness_sandbox.contracts.change import Breach, Change, Diff
from statewitness_sandbox.contracts.messages import Answer, Closing, Request, Served
from statewitness_sandbox.contracts.tools import Tool
from statewitness_sandbox.errors import Refused, unknown
from statewitness_sandbox.faults import KINDS
from statewitness_sandbox.faults.kind import Struck
from statewitness_sandbox.sqlite.clock import CALL_SECONDS, Clock
from statewitness_sandbox.sqlite.context import Context
from statewitness_sandbox.sqlite.databases import raw
from statewitness_sandbox.sqlite.domain import Domain
from statewitness_sandbox.sqlite.journal import Journal

MAX_RESULT_BYTES = 5_000_000


class Rehearsal(NamedTuple):
    answer: Answer
    effects: list[str]
    changes: list[Change]

    def changes_of(self, effect: str) -> list[Change]:
        return [change for change in self.changes if change.effect == effect]


class World:
    """With `reuse`, its commits are not real ones, and its database is rewound for another world."""

    def __init__(
        self, domain: Domain, database: bytes, seed: int, now: datetime, *, reuse: bool = False
    ) -> None:
        self.domain = domain
        self.clock = Clock(now)
        self._start = (database, now)
        self._seed = seed
        self._closing = ExitStack()
        self._connection = self._closing.enter_context(domain.databases.open(database, reuse=reuse))
        self.sqlite = raw(self._connection)
        self.journal = Journal(self.sqlite, domain.tables)
        self._db = Session(self._connection)
        self._calls = 0
        self._changes: list[Change] = []
        self._reached: list[str] = []
        self._ids: Counter[str] = Counter()
        self._answered: dict[tuple[str, str], tuple[dict[str, Any], Answer]] = {}
        self._postponed: list[Request] = []
        self._throttled: dict[str, datetime] = {}

    def call(self, request: Request) -> Served:
        self.clock.advance(request.waited + CALL_SECONDS)
        if request.by_world:
            return self._record(lambda: (self.serve(request), None))
        self._calls += 1
        due, self._postponed = self._postponed, []
        served = self._record(lambda: self._meet(request))
        return served.model_copy(update={"landed": self._land(due)}) if due else served

    def finish(self) -> Closing:
        return Closing(landed=self._land(self._postponed), breaches=self.breaches(self._changes))

    def breaches(self, changes: Sequence[Diff] | None = None) -> list[Breach]:
        """The broken invariants: all of them, or those that these changes could have caused."""
        return [
            breach
            for invariant in self.domain.invariants
            for breach in invariant.breaches(self.sqlite, self.domain.tables, self.clock.now, changes)
        ]

    def close(self) -> None:
        self._closing.close()

    # What faults are made of.

    def serve(self, request: Request, times: Mapping[str, int] | None = None) -> Answer:
        """Run the tool. `times` says how often an effect happens, where that is not once."""
        tools = self.domain.world_tools if request.by_world else self.domain.tools
        try:
            if not (tool := tools.get(request.tool)):
                raise Refused("unknown_tool", unknown("tool", request.tool, tools))
            arguments = tool.parse(request.arguments)
            key = arguments.pop("idempotency_key") if tool.idempotency_key else None
            if not key:
                return self._run(tool, arguments, times)
            if (tool.name, key) not in self._answered:
                self._answered[tool.name, key] = (arguments, self._run(tool, arguments, times))
            first_arguments, answer = self._answered[tool.name, key]
            if first_arguments != arguments:
                raise Refused("idempotency_conflict", "This idempotency key was used with other arguments.")
            return answer
        except Refused as refusal:
            return Answer.error(refusal.code, refusal.message)

    def rehearse(self, request: Request) -> Rehearsal:
        """What the request would do. Nothing changes."""
        twin = copy(self)
        twin.clock, twin.journal, twin._changes, twin._reached = copy(self.clock), copy(self.journal), [], []
        twin._ids, twin._answered = self._ids.copy(), self._answered.copy()
        with self.sqlite.attempt():
            return Rehearsal(twin.serve(request), twin._reached, twin._changes)

    def serve_from_start(self, request: Request, age: float) -> Answer:
        """Answer from the starting rows, as of `age` seconds before the trial began."""
        database, start = self._start
        with closing(
            World(self.domain, database, self._seed, start - timedelta(seconds=age), reuse=True)
        ) as past:
            return past.serve(request)

    def remember(self, request: Request, answer: Answer) -> None:
        """Give this answer to any repeat of the request under its idempotency key."""
        if (slot := (request.tool, str(request.arguments.get("idempotency_key")))) in self._answered:
            self._answered[slot] = (self._answered[slot][0], answer)

    def postpone(self, request: Request) -> None:
        self._postponed.append(request)

    def throttle(self, tool: str, seconds: float) -> Answer:
        self._throttled[tool] = self.clock.now + timedelta(seconds=seconds)
        wait = math.ceil(seconds)
        return Answer.error("rate_limited", f"Too many requests. Retry in {wait} s.", retry_after=wait)

    def chance(self) -> random.Random:
        return random.Random(f"{self._seed}/call {self._calls}")

    def _meet(self, request: Request) -> Struck:
        until = self._throttled.get(request.tool)
        if until and until > self.clock.now:
            return self.throttle(request.tool, (until - self.clock.now).total_seconds()), None
        if request.fault:
            return KINDS[request.fault.kind].strike(self, request, request.fault)
        return self.serve(request), None

    def _land(self, requests: Sequence[Request]) -> list[Served]:
        def land(request: Request) -> Served:
            return self._record(lambda: (self.serve(request), None))

        return list(map(land, requests))

    def _record(self, act: Callable[[], Struck]) -> Served:
        start, crash = len(self._changes), None
        try:
            answer, strike = act()
        except Exception:
            answer, strike = Answer.error("internal_error", "The service failed."), None
            crash = traceback.format_exc()
        changes = self._changes[start:]
        return Served(
            ok=answer.ok, result=answer.result, at=self.clock.now, changes=changes, strike=strike, crash=crash
        )

    def _run(self, tool: Tool, arguments: dict[str, Any], times: Mapping[str, int] | None) -> Answer:
        context = Context(tool, self._db, self.sqlite, self.clock, self._new_id, self.journal, times or {})
        try:
            result = to_jsonable_python(tool.function(context, **arguments), inf_nan_mode="strings")
            context.commit()
            if len(to_json(result)) > MAX_RESULT_BYTES:
                raise ValueError(
                    f"The result of {tool.name} is over the limit of {MAX_RESULT_BYTES:,} bytes."
                )
            return Answer(ok=True, result=result)
        except Refused as refusal:
            if refusal.code not in tool.errors:
                raise ValueError(f"{tool.name} does not declare the error {refusal.code!r}.") from refusal
            raise
        finally:
            context.close()
            self._changes += context.changes + self.journal.take()
            self._reached = context.reached

    def _new_id(self, prefix: str) -> str:
        self._ids[prefix] += 1
        return f"{prefix}-{_first_id(self._seed, prefix) + self._ids[prefix]}"


@lru_cache(maxsize=1024)
def _first_id(seed: int, prefix: str) -> int:
    return random.Random(f"{seed}/{prefix}").randrange(1_000_000, 9_000_000)
