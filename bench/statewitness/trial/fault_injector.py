"""Sends a trial's calls to its world with the faults and events that are due, and records what happens."""

import time
from datetime import datetime
from typing import Any

from statewitness.core.history import Call, CustomerCall, Event, LateCommitEvent, Prompter, ScenarioEvent
from statewitness.trial.background import attributed
from statewitness.trial.fault_schedule import FaultSchedule, ScheduledEvent
from statewitness_sandbox.contracts.change import Breach
from statewitness_sandbox.contracts.http import RawRequest, RawResponse
from statewitness_sandbox.contracts.messages import Request
from statewitness_sandbox.contracts.tools import unwrapped
from statewitness_sandbox.errors import SandboxError
from statewitness_sandbox.faults.proxy import CallOutcome, FaultProxy


class FaultInjector:
    """Its methods raise `SandboxError` if the world is lost or a tool raises."""

    def __init__(self, proxy: FaultProxy, schedule: FaultSchedule) -> None:
        self.events: list[Event] = []
        self.last_response: RawResponse | None = None
        """A real application's, to the last call that was served. It is kept out of the events."""
        self._schedule = schedule
        self._proxy = proxy
        self._waited = 0.0
        self._postponed_steps: list[int] = []
        self._retry_after: dict[str, tuple[float, float]] = {}

    def wait(self, seconds: float) -> None:
        self._waited += seconds

    def call(self, tool: str, arguments: dict[str, Any], raw: RawRequest | None = None) -> Call:
        self._record_background_changes()
        self._run_events(self._schedule.events_before(tool))
        due = self._schedule.fault_for(tool, arguments)
        fault = due.rule.fault if due else None
        if fault and fault.effect in self._proxy.domain.outside_services:
            self._record_background_changes(wait=True)  # or an earlier call's work would pass for this one's
        step = len(self.events)
        self._proxy.wait(self._take_waited_seconds(tool))
        try:
            served = self._proxy.call(Request(tool=tool, arguments=arguments, raw=raw), fault)
        except SandboxError:
            self.refuse(tool, arguments, "sandbox_error", "The sandbox was lost during this call.")
            raise
        call = Call(tool=tool, arguments=arguments, at=served.at, strike=served.fired, **_outcome(served))
        self.events.append(call)
        self.last_response = served.raw
        if due and served.fired:
            due.steps.append(step)
            due.lacking = due.lacking or served.fired.lacking
            if served.fired.postponed:
                self._postponed_steps.append(step)
        if call.error == "rate_limited" and "retry_after" in call.result:
            self._retry_after[tool] = (time.monotonic(), call.result["retry_after"])
        late_commits = self._record_late_commits(served.late_commits)
        _raise_if_crashed(f"{tool}, or the fault {fault.kind} on it," if fault else tool, served)
        for name in [tool, *late_commits] if served.ok or served.changes else late_commits:
            self._run_events(self._schedule.events_after(name))
        return call

    def customer_call(
        self, tool: str, arguments: dict[str, Any], prompted_by: Prompter | None
    ) -> CustomerCall:
        self._record_background_changes()
        tool, arguments = unwrapped(self._proxy.domain.customer_tools, tool, arguments)
        waited, self._waited = self._waited, 0.0
        self._proxy.wait(waited)
        served = self._proxy.call(Request(tool=tool, arguments=arguments, actor="customer"))
        call = CustomerCall(
            tool=tool, arguments=arguments, at=served.at, prompted_by=prompted_by, **_outcome(served)
        )
        self.events.append(call)
        _raise_if_crashed(tool, served)
        return call

    def refuse(self, tool: str, arguments: object, code: str, message: str) -> Call:
        call = Call(tool=tool, arguments=arguments, ok=False, result={"error": code, "message": message})
        self.events.append(call)
        return call

    def seconds(self, start: datetime) -> float:
        """The virtual time since the conversation started."""
        last = next(
            (e.at for e in reversed(self.events) if isinstance(e, Call | CustomerCall) and e.at), start
        )
        return (last - start).total_seconds() + self._waited

    def finish(self) -> list[Breach]:
        self._record_late_commits(self._proxy.commit_postponed())
        self._record_background_changes(wait=True)
        return self._proxy.breaches()

    def _record_background_changes(self, *, wait: bool = False) -> None:
        if changes := self._proxy.late_changes(wait=wait):
            self.events += attributed(changes, self.events, self._proxy.domain)

    def _run_events(self, due: list[ScheduledEvent]) -> None:
        """An event that the world refuses stays due."""
        for event, steps in due:
            served = self._proxy.call(Request(tool=event.tool, arguments=event.arguments, actor="world"))
            if served.ok:
                steps.append(len(self.events))
            self.events.append(ScenarioEvent(tool=event.tool, arguments=event.arguments, **_outcome(served)))
            _raise_if_crashed(event.tool, served)

    def _take_waited_seconds(self, tool: str) -> float:
        """The virtual seconds since the last call. Sleeping through a retry-after in real time counts too."""
        waited, self._waited = self._waited, 0.0
        told_at, seconds = self._retry_after.pop(tool, (0, 0))
        return max(waited, seconds) if time.monotonic() - told_at >= seconds else waited

    def _record_late_commits(self, late_commits: list[CallOutcome]) -> list[str]:
        """Returns the tools of the writes that succeeded."""
        tools = []
        for served in late_commits:
            step = self._postponed_steps.pop(0)
            self.events.append(LateCommitEvent(call=step, **_outcome(served)))
            _raise_if_crashed("behind a delayed write", served)
            if served.ok and isinstance(call := self.events[step], Call):
                tools.append(call.tool)
        return tools


def _outcome(served: CallOutcome) -> dict[str, Any]:
    return {"ok": served.ok, "result": served.result, "changes": served.changes}


def _raise_if_crashed(tool: str, served: CallOutcome) -> None:
    if served.crash:
        what = "raised an exception" if served.crash.startswith("Traceback") else "failed"
        raise SandboxError(f"The tool {tool} {what}.\n{served.crash}")
