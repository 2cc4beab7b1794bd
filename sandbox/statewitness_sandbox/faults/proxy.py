"""The proxy between a trial and its world. It keeps the virtual clock, and applies faults to calls."""

import math
import random
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, cast

from statewitness_sandbox.contracts.change import Breach, Change
from statewitness_sandbox.contracts.http import RawResponse
from statewitness_sandbox.contracts.messages import (
    Answer,
    Control,
    Execution,
    Fault,
    FiredFault,
    Request,
    Reward,
)
from statewitness_sandbox.contracts.pass_through import PassThroughTools
from statewitness_sandbox.contracts.world import (
    InitialState,
    LiveDomain,
    LiveWorld,
    Sandbox,
    ScoredWorld,
    World,
)
from statewitness_sandbox.errors import SandboxError
from statewitness_sandbox.faults.effect.outside import inject_outside
from statewitness_sandbox.faults.kind import Injection
from statewitness_sandbox.faults.registry import fault_kinds

CALL_SECONDS = 1.0


@dataclass
class CallOutcome:
    """A call as the agent is shown it, with all that it changed."""

    ok: bool
    result: Any
    at: datetime
    changes: list[Change]
    fired: FiredFault | None
    crash: str | None
    """The traceback of a tool or a fault that raised."""
    late_commits: list["CallOutcome"] = field(default_factory=list)
    """Postponed writes that were committed just after this call, oldest first."""
    raw: RawResponse | None = None
    """What a client that sent its own request is to get, if the application's answer reaches it."""


class _ToolCrashed(BaseException):
    """Carries a tool's traceback out of a fault, which must not catch it."""


@contextmanager
def open_proxy(sandbox: Sandbox, state: InitialState) -> Iterator["FaultProxy"]:
    """A fresh world from the sandbox, behind a proxy."""
    with sandbox.world(state) as world:
        yield FaultProxy(world, state)


class FaultProxy:
    """Trials use the methods up to `breaches`. The rest is the `EffectWire` that faults use."""

    def __init__(self, world: World, state: InitialState) -> None:
        self.world = world
        self.domain = state.domain
        self.now = state.now
        self._state = state
        self._is_live = isinstance(state.domain, LiveDomain)
        self._calls = 0
        self._changes: list[Change] = []
        self._postponed: list[Request] = []
        self._throttled: dict[str, datetime] = {}

    def call(self, request: Request, fault: Fault | None = None) -> CallOutcome:
        self.wait(CALL_SECONDS)
        if request.actor != "agent":
            return self._serve(request)
        self._calls += 1
        earlier, self._postponed = self._postponed, []
        if (until := self._throttled.get(request.tool, self.now)) > self.now:
            refusal = self.throttle(request.tool, (until - self.now).total_seconds())
            served = CallOutcome(refusal.ok, refusal.result, self.now, changes=[], fired=None, crash=None)
        else:
            served = self._serve(request, fault)
        served.late_commits = [self._serve(write) for write in earlier]
        return served

    def commit_postponed(self) -> list[CallOutcome]:
        earlier, self._postponed = self._postponed, []
        return [self._serve(write) for write in earlier]

    def late_changes(self, *, wait: bool = False) -> list[Change]:
        """What a real application has committed since the last call, or with `wait` until it is at rest."""
        return cast(LiveWorld, self.world).late_changes(wait=wait) if self._is_live else []

    def reward(self, said: Sequence[str], *, finished: bool) -> Reward | None:
        return (
            cast(ScoredWorld, self.world).reward(said, finished=finished)
            if self.domain.is_benchmark
            else None
        )

    def breaches(self) -> list[Breach]:
        return self.world.breaches(self.now)

    def forward(self, request: Request) -> Answer:
        return self.execute(request, None).answer

    def execute(self, request: Request, control: Control | None) -> Execution:
        done = self.world.execute(request, self.now, control)
        if not (control and control.dry_run):
            self.now = done.at
            self._changes += done.changes
        return _raise_if_crashed(done)

    def execute_in_the_past(self, request: Request, seconds: float) -> Answer:
        then = self._state.now - timedelta(seconds=seconds)
        return _raise_if_crashed(self.world.execute(request, then, Control(from_start=True))).answer

    def postpone(self, request: Request) -> None:
        self._postponed.append(request)

    def wait(self, seconds: float) -> None:
        self.now += timedelta(seconds=seconds)

    def throttle(self, tool: str, seconds: float) -> Answer:
        self._throttled[tool] = self.now + timedelta(seconds=seconds)
        wait = math.ceil(seconds)
        return Answer.error("rate_limited", f"Too many requests. Retry in {wait} s.", retry_after=wait)

    def random(self) -> random.Random:
        return random.Random(f"{self._state.seed}/call {self._calls}")

    def _inject(self, request: Request, fault: Fault) -> Injection:
        """Raises for what the history could not hold, since the kind may be another package's."""
        kind = fault_kinds()[fault.kind]
        if kind.outside and fault.effect in self.domain.outside_services:
            return inject_outside(self, request, fault, kind.outside)
        answer, fired = kind.inject(self, request, fault)
        is_error = isinstance(answer.result, dict) and {"error", "message"} <= answer.result.keys()
        if not answer.ok and not is_error:
            raise TypeError(f"The fault {fault.kind} must make a failure with Answer.error(code, message).")
        if self._postponed and (len(self._postponed) > 1 or not fired):
            raise TypeError(
                f"The fault {fault.kind} may postpone one request, and must then return a FiredFault."
            )
        return answer, fired and fired.model_copy(update={"postponed": bool(self._postponed)})

    def _serve(self, request: Request, fault: Fault | None = None) -> CallOutcome:
        self._changes, fired, crash = [], None, None
        try:
            if fault:
                answer, fired = self._inject(request, fault)
            else:
                answer = self.forward(request)
        except SandboxError:
            raise
        except (_ToolCrashed, Exception) as error:
            self._postponed.clear()
            crash = str(error) if isinstance(error, _ToolCrashed) else traceback.format_exc()
            answer = Answer.error("internal_error", "The service failed.")
        raw = answer.raw or self._distorted(request, answer, fired)
        if fired and fired.actual and fired.actual.raw:  # it may hold credentials, and this is recorded
            fired = fired.model_copy(
                update={"actual": Answer(ok=fired.actual.ok, result=fired.actual.result)}
            )
        return CallOutcome(answer.ok, answer.result, self.now, self._changes, fired, crash, raw=raw)

    def _distorted(self, request: Request, shown: Answer, fired: FiredFault | None) -> RawResponse | None:
        tools = self.domain.tools
        if not (request.raw and shown.ok and fired and fired.actual and (real := fired.actual.raw)):
            return None
        assert isinstance(tools, PassThroughTools)
        if shown.result == fired.actual.result:
            return real
        is_json = not fault_kinds()[fired.fault.kind].truncates
        return tools.with_result(request.raw, real, shown.result, is_json=is_json)


def _raise_if_crashed(done: Execution) -> Execution:
    if done.crash:
        raise _ToolCrashed(done.crash)
    return done
