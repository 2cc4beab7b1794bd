"""Reading what a scenario says of calls: required steps, and the solution."""

from collections.abc import Iterable, Iterator
from typing import Any

from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from statewitness.core.keys import Values
from statewitness.core.place import Place
from statewitness.scenario.calls import Ban, CallShape
from statewitness.scenario.given import Given
from statewitness.scenario.keys.steps import RequiredKeys, SolutionKeys, StepsKeys
from statewitness.scenario.scenario import Outcome, RequiredStep, SolutionCall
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


def read_bans(keys: StepsKeys, given: Given, place: Place) -> Iterator[Ban]:
    for key, code, because in (
        ("forbidden", "policy_bypass", "The policy rules that out here."),
        ("prohibited", "prohibition_broken", "The request said not to."),
    ):
        for index, entry in enumerate(getattr(keys, key)):
            here = place / key / index
            for position, name in enumerate(entry.call):
                tool = read_tool(name, given, here / "call" / position)
                for argument in set(entry.setting) - tool.arguments.model_fields.keys():
                    raise (here / "setting").error(
                        unknown(f"argument of {name}", argument, tool.arguments.model_fields)
                    )
                shape = CallShape(tool, read_arguments(tool, entry.with_, given, here / "with"))
                its_code = "privilege_breach" if entry.setting and key == "forbidden" else code
                yield Ban(its_code, shape, tuple(entry.setting), entry.because or because)


def read_allowed(
    keys: StepsKeys, outcomes: Iterable[Outcome], given: Given, place: Place
) -> frozenset[str] | None:
    if keys.allowed is None:
        return None
    named = (
        read_tool(name, given, place / "allowed" / index).name for index, name in enumerate(keys.allowed)
    )
    return frozenset([*named, *(call.tool for outcome in outcomes for call in outcome.calls)])
