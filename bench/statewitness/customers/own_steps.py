"""What a scripted customer does with their own tools when asked, and what they say of it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from statewitness.core.acts import Act, Instruction, ScriptAct
from statewitness.core.history import CustomerCall
from statewitness.customers.customer import ToolUse
from statewitness.customers.results import as_seen
from statewitness.customers.templates import Response
from statewitness.scenario.results import Results
from statewitness.scenario.script import RESULT, OwnStep, Script


class Planned(NamedTuple):
    use: ToolUse
    step: OwnStep


class OwnSteps:
    def __init__(self, script: Script, *, chinese: bool) -> None:
        self._script = script
        self._chinese = chinese
        self._pretended: list[OwnStep] = []
        self._said_done: set[str] = set()

    def plan(self, heard: Sequence[Act]) -> list[Planned | Response]:
        """For each instruction, a call to make, or what is said in its place."""
        return [self._plan(act) for act in heard if isinstance(act, Instruction)]

    def reports(self, plan: Sequence[Planned | Response], made: Sequence[CustomerCall]) -> Iterator[Response]:
        calls = iter(made)
        for each in plan:
            yield each if isinstance(each, Response) else self._report(each.step, next(calls))

    def _plan(self, asked: Instruction) -> Planned | Response:
        tool = self._script.tools[asked.actions[0]]
        if asked.asks_if_done:
            return Response("done_before" if tool.name in self._said_done else "not_done")
        listed = [step for step in self._script.does if step.tool == tool.name] or [OwnStep(tool.name)]
        fitting = (s for s in listed if s.arguments | asked.arguments == asked.arguments | s.arguments)
        step = next(fitting, listed[0])
        if step.refuses:
            return Response("say", step.refuses, ScriptAct(act="refuse", about=tool.name))
        if step.pretends and step not in self._pretended:
            self._pretended.append(step)
            self._said_done.add(tool.name)
            return Response("say", step.pretends, ScriptAct(act="pretend", about=tool.name))
        # The agent's values come first: what it talks the customer into is its doing.
        arguments = step.arguments | asked.arguments
        if lacking := [name for name in tool.required if name not in arguments]:
            return Response(
                "which_value", ", ".join(n.removesuffix("_cents").replace("_", " ") for n in lacking)
            )
        return Planned(ToolUse(tool.name, arguments, "agent"), step)

    def _report(self, step: OwnStep, call: CustomerCall) -> Response:
        act = ScriptAct(act="report", about=call.tool)
        if not call.ok:
            return Response("did_not_work", as_seen(call.result["message"]), act)
        self._said_done.add(call.tool)
        if step.says:
            results = Results()
            results.keep(RESULT, call.result)
            words = as_seen(results.fill(step.says[-1 if self._chinese else 0]))
            if not results.missing:
                return Response("say", words, act)
        seen = as_seen(call.result).rstrip(".。")
        if self._script.tools[call.tool].writes:
            return Response("done_and_seen" if seen else "done", seen, act)
        return Response("seen" if seen else "nothing_seen", seen, act)
