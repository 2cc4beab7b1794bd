"""A trial's line to its world: faults and events go out with the calls, and all that happens is recorded."""

import time
from datetime import datetime
from typing import Any

from statewitness.history import Call, Event, Landing, WorldAct
from statewitness.runs.schedule import Schedule
from statewitness_sandbox.errors import SandboxError
from statewitness_sandbox.invariants import Breach
from statewitness_sandbox.messages import Request, Served
from statewitness_sandbox.sandbox import TrialWorld


class Line:
    """Its methods raise `SandboxError` if the world is lost or a tool raises."""

    def __init__(self, world: TrialWorld, schedule: Schedule) -> None:
        self.events: list[Event] = []
        self.schedule = schedule
        self._world = world
        self._waited = 0.0
        self._in_flight: list[int] = []
        self._retry_after: tuple[float, float] | None = None

    def wait(self, seconds: float) -> None:
        self._waited += seconds

    def call(self, tool: str, arguments: dict[str, Any]) -> Call:
        for event, steps in self.schedule.events_before(tool):
            acted = self._world.call(Request(tool=event.tool, arguments=event.arguments, by_world=True))
            steps += [len(self.events)] * acted.ok
            self.events.append(WorldAct(tool=event.tool, arguments=event.arguments, **_outcome(acted)))
            _raise_any_crash(event.tool, acted)

        armed, step = self.schedule.fault_for(tool, arguments), len(self.events)
        request = Request(
            tool=tool, arguments=arguments, waited=self._pause(), fault=armed.rule.fault if armed else None
        )
        try:
            served = self._world.call(request)
        except SandboxError:
            self.turn_down(tool, arguments, "sandbox_error", "The sandbox was lost during this call.")
            raise
        call = Call(tool=tool, arguments=arguments, at=served.at, strike=served.strike, **_outcome(served))
        self.events.append(call)
        if armed and served.strike:
            armed.steps.append(step)
            self._in_flight += [step] * served.strike.postponed
        if call.error == "rate_limited" and "retry_after" in call.result:
            self._retry_after = (time.monotonic(), call.result["retry_after"])
        self._land(served.landed)
        _raise_any_crash(tool, served)
        return call

    def turn_down(self, tool: str, arguments: object, code: str, message: str) -> Call:
        call = Call(tool=tool, arguments=arguments, ok=False, result={"error": code, "message": message})
        self.events.append(call)
        return call

    def seconds(self, start: datetime) -> float:
        """The virtual time since the conversation started."""
        last = next((e.at for e in reversed(self.events) if isinstance(e, Call) and e.at), start)
        return (last - start).total_seconds() + self._waited

    def finish(self) -> list[Breach]:
        closing = self._world.finish()
        self._land(closing.landed)
        return closing.breaches

    def _pause(self) -> float:
        """The virtual seconds since the last call. Really sleeping out a retry-after counts too."""
        waited, self._waited = self._waited, 0.0
        if self._retry_after and time.monotonic() - self._retry_after[0] >= self._retry_after[1]:
            waited = max(waited, self._retry_after[1])
        self._retry_after = None
        return waited

    def _land(self, landed: list[Served]) -> None:
        for served in landed:
            self.events.append(Landing(call=self._in_flight.pop(0), **_outcome(served)))
            _raise_any_crash("behind a delayed write", served)


def _outcome(served: Served) -> dict[str, Any]:
    return {"ok": served.ok, "result": served.result, "changes": served.changes}


def _raise_any_crash(tool: str, served: Served) -> None:
    if served.crash:
        raise SandboxError(f"The tool {tool} raised an exception.\n{served.crash}")
