"""Reading what a scenario says of calls: required steps, and the solution."""

from typing import Any

from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from statewitness.scenario.calls import CallShape
from statewitness.scenario.document import Place
from statewitness.scenario.format import RequiredKeys, SolutionKeys, Values
from statewitness.scenario.given import Given
from statewitness.scenario.scenario import RequiredStep, SolutionCall
from statewitness.scenario.values import adapter
from statewitness_sandbox import Tool
from statewitness_sandbox.errors import unknown


def read_tool(name: str, given: Given, place: Place) -> Tool:
    if name not in given.domain.tools:
        raise place.error(unknown("tool", name, given.domain.tools))
    return given.domain.tools[name]


def read_arguments(tool: Tool, raw: Values, given: Given, place: Place) -> dict[str, Any]:
    """Some of a tool's arguments, as an agent would send them."""
    fields, arguments = tool.arguments.model_fields, {}
    for name, value in given.resolved(raw, place).items():
        if name not in fields:
            raise (place / name).error(unknown(f"argument of {tool.name}", name, fields))
        try:
            arguments[name] = to_jsonable_python(adapter(fields[name].annotation).validate_python(value))
        except ValidationError as error:
            raise (place / name).error(f"{str(value)[:80]!r}: {error.errors()[0]['msg']}.") from None
    return arguments


def read_required(entry: RequiredKeys, given: Given, place: Place) -> RequiredStep:
    tools = [read_tool(name, given, place / "call" / index) for index, name in enumerate(entry.call)]
    if entry.before is not None:
        before = [read_tool(name, given, place / "before" / i) for i, name in enumerate(entry.before)]
    elif all(tool.authenticates for tool in tools):
        before = [tool for tool in given.domain.tools.values() if tool.permission == "execute"]
    else:
        before = []
    shapes = (CallShape(tool, read_arguments(tool, entry.with_, given, place / "with")) for tool in tools)
    return RequiredStep(tuple(shapes), frozenset(tool.name for tool in before), entry.may_fail)


def read_solution(entries: list[SolutionKeys], given: Given, place: Place) -> tuple[SolutionCall | str, ...]:
    def read(entry: SolutionKeys, here: Place) -> SolutionCall | str:
        if entry.call is None:
            return given.text(entry.say or "", here / "say")
        tool = read_tool(entry.call, given, here / "call")
        return SolutionCall(
            tool.name, read_arguments(tool, entry.with_, given, here / "with"), entry.fails, here
        )

    return tuple(read(entry, place / index) for index, entry in enumerate(entries))
