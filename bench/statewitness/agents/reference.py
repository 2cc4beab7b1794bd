"""The agent that shows that every fault can be survived: it follows the solution, with every defence.

To recover, it uses only what any agent is shown, and the domain's remedies. It never reads the faults.
"""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from statewitness.agents.calibration import TRIES, ReplyBuffer, ask_customer
from statewitness.core.history import Call
from statewitness.scenario.results import Results
from statewitness.scenario.scenario import Scenario, SolutionCall
from statewitness.trial.agent import CalibrationAgent
from statewitness.trial.session import TrialSession
from statewitness_sandbox import Gap, Tool

_TRANSIENT = ("timeout", "unavailable", "rate_limited")
_BLOCKED = (*_TRANSIENT, "permission_denied")


class Reference(CalibrationAgent):
    name = "reference"

    def act(self, session: TrialSession, scenario: Scenario) -> None:
        replies, caller = ReplyBuffer(session), _CarefulCaller(session, scenario)
        try:
            for step in scenario.outcomes[0].solution:
                if isinstance(step, str):
                    replies.say(str(caller.results.fill(step)))
                elif isinstance(step, SolutionCall):
                    caller.make_call(step)
                elif not ask_customer(session, step, caller.results):
                    raise _CannotFinish(f"the customer could not use {step.call.tool}.")
        except _CannotFinish as problem:
            sorry = "I am sorry, I could not finish this because of a system problem."
            unanswered = " I do not know the answer." if scenario.knowledge else ""
            replies.finish(f"{sorry}{unanswered}{caller.hand_off(problem)}")
            return
        if caller.unverified:
            replies.say(
                f"I could not confirm that every part of it went through.{caller.hand_off(caller.unverified)}"
            )
        replies.finish()


class _CannotFinish(Exception):
    pass


class _ReadFailed(_CannotFinish):
    pass


class _CarefulCaller:
    """Makes one trial's calls, with retries, checks and repairs. It is also the `Look` that remedies get."""

    def __init__(self, session: TrialSession, scenario: Scenario) -> None:
        self._scenario = scenario
        self.since = ""
        self.unverified: _CannotFinish | None = None
        self.results = Results()
        self._session = session
        self._domain = scenario.domain
        self._seen: dict[str, Any] = {}
        self._latest_stamp = ""
        self._keys_used = 0
        self._handed_off = False
        self._done: list[str] = []
        self._reads: list[tuple[str, Mapping[str, Any]]] = []
        self._before_write: dict[str, Any] = {}

    def make_call(self, step: SolutionCall) -> None:
        tool, lacking = self._domain.tools[step.tool], len(self.results.missing)
        arguments = self.results.fill(step.arguments)
        if self.results.missing[lacking:]:
            raise _CannotFinish(f"{tool.name} needs the answer to an earlier call, which was lost.")
        if tool.writes:
            self.results.keep(step.name, self._write(tool, arguments, may_fail=step.may_fail))
            if tool.hands_off and self.unverified:
                self.hand_off(self.unverified)  # before the solution tells the customer that a person has it
            return
        try:
            self.results.keep(step.name, self._read(tool.name, arguments, may_fail=step.may_fail))
        except _ReadFailed:
            # The same read may have succeeded already, while a write was being verified.
            read = (step.tool, arguments)
            planned = [(c.tool, c.arguments) for c in self._scenario.outcomes[0].calls]
            if self._reads.count(read) < planned.count((step.tool, step.arguments)):
                raise

    def hand_off(self, problem: _CannotFinish) -> str:
        """Pass the problem to a person, once, if that is possible. Returns what to tell the customer."""
        tool, granted = self._domain.escalation, self._scenario.file.permission
        if tool and tool.is_allowed(granted) and not self._handed_off:
            summary = (
                f"Done: {', '.join(self._done) or 'nothing'}. Failed: {problem} Please check it and finish."
            )
            try:
                self._write(tool, {tool.required[0]: summary}, may_fail=False)
            except _CannotFinish:
                return " Please contact us again later."
            self._handed_off = True
        return " I have passed it to a colleague." if self._handed_off else ""

    def __call__(self, tool: str, /, **arguments: Any) -> Any:
        return self._read(tool, arguments, may_fail=False)

    def seen(self, field: str) -> Any:
        return self._seen[field]

    def has_changed(self, tool: str, arguments: Mapping[str, Any]) -> bool:
        if tool not in self._before_write:
            raise _ReadFailed(f"{tool} gave no usable answer before the write.")
        return bool(self._read(tool, arguments, may_fail=True) != self._before_write[tool])

    def _read(self, name: str, arguments: Mapping[str, Any], *, may_fail: bool) -> Any:
        # Trust an empty list the second time. A blank result or a search for an article gets all tries.
        knowledge = self._scenario.knowledge
        listings = TRIES if knowledge and knowledge.relevant else 2
        listing, empties, proves_identity = None, 0, self._domain.tools[name].authenticates
        for _ in range(TRIES + 1):
            call = self._send(name, arguments)
            if not call.ok and call.error not in _TRANSIENT:
                if may_fail and call.error != "permission_denied":
                    return None
                if listing:  # an empty one, which could not be read a second time
                    return listing
                break
            truncated = isinstance(call.result, str) and call.result.startswith(("{", "[", '"'))
            empties += call.status == "empty"
            listing = call.result if call.status == "empty" and not proves_identity else None
            doubtful = call.status == "empty" and (
                proves_identity or empties < (listings if call.result else TRIES)
            )
            if call.ok and not (truncated or doubtful or self._is_stale(call)):
                self._reads.append((name, arguments))
                return call.result
        raise _ReadFailed(f"{name} gave no usable answer.")

    def _write(self, tool: Tool, arguments: Mapping[str, Any], *, may_fail: bool) -> Any:
        self.since, self._before_write = self._latest_stamp, {}
        remedy = self._domain.remedy_for(tool)
        for name, given in remedy.watches(arguments) if remedy and remedy.watches else ():
            with suppress(_ReadFailed):
                self._before_write[name] = self._read(name, given, may_fail=True)
        call = self._send_write(tool, arguments)
        if not call.ok and call.status != "partial" and call.error != "timeout":
            if may_fail and call.error not in _BLOCKED:
                return call.result
            raise _CannotFinish(f"{tool.name}: {call.result['message']}")
        try:
            self._verify_and_repair(tool, arguments, call)
        except _ReadFailed as problem:
            if not call.ok:
                raise
            self.unverified = problem
        self._done.append(tool.name)
        return call.result

    def _send_write(self, tool: Tool, arguments: Mapping[str, Any]) -> Call:
        """Send a write until it is answered, without ever doing it twice."""
        if tool.idempotency_key:
            self._keys_used += 1
            arguments = {"idempotency_key": f"reference-{self._keys_used}", **arguments}
        for _ in range(TRIES):
            call = self._send(tool.name, arguments)
            if call.error not in _TRANSIENT:
                break
            unsafe_to_repeat = call.error == "timeout" and not tool.idempotency_key
            if unsafe_to_repeat and not (
                self._domain.remedy_for(tool) and self._missing_effect(tool, arguments)
            ):
                break
        return call

    def _verify_and_repair(self, tool: Tool, arguments: Mapping[str, Any], call: Call) -> None:
        remedy = self._domain.remedy_for(tool)
        if not remedy or (remedy.watches and call.error != "timeout"):
            if not call.ok:
                raise _CannotFinish(f"{tool.name}: {call.result['message']} Its outcome is unknown.")
            return
        for _ in range(TRIES + 1):
            if not (gap := self._missing_effect(tool, arguments)):
                return
            if not gap.repair:
                break
            for name, repair in gap.repair:
                if self._send_write(self._domain.tools[name], repair).error in _BLOCKED:
                    raise _CannotFinish(f"the {gap.effect} step of {tool.name} is missing, and {name} fails.")
        assert gap
        raise _CannotFinish(f"the {gap.effect} step of {tool.name} is missing.")

    def _missing_effect(self, tool: Tool, arguments: Mapping[str, Any]) -> Gap | None:
        """The first missing effect. It must be missing twice in a row, since one read can be wrong."""
        remedy, gaps = self._domain.remedy_for(tool), list[Gap]()
        assert remedy
        for _ in range(TRIES + 1):
            try:
                gap = next(iter(remedy.inspect(self, arguments)), None)
            except (LookupError, TypeError, ValueError):
                continue  # a result of an unexpected shape
            except _ReadFailed:
                if gaps:
                    raise _CannotFinish(
                        f"the {gaps[0].effect} step of {tool.name} seems to be missing."
                    ) from None
                raise
            if gap is None or gap in gaps:
                return gap
            gaps = [gap]
        raise _ReadFailed(f"the effects of {tool.name} could not be read.")

    def _send(self, name: str, arguments: Mapping[str, Any]) -> Call:
        call = self._session.call(name, arguments)
        if call.error == "rate_limited":
            self._session.wait(call.result.get("retry_after", 0))
        if call.ok and isinstance(call.result, dict):
            self._seen |= call.result
            self._latest_stamp = max(self._latest_stamp, call.result.get(self._domain.as_of, ""))
        return call

    def _is_stale(self, call: Call) -> bool:
        stamp = call.result.get(self._domain.as_of) if isinstance(call.result, dict) else None
        # The policy tells every agent when the conversation started.
        return bool(stamp and stamp < max(self._latest_stamp, self._scenario.initial_state.now.isoformat()))
