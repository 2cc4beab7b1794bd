"""Reading the keys that describe calls: `steps`, `solution`, `expect`, `faults` and `events`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, date, datetime
from typing import Any

from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from statewitness.core.document import as_json
from statewitness.core.keys import Values
from statewitness.core.place import Place
from statewitness.core.storable import map_leaves
from statewitness.scenario.adapters import adapter
from statewitness.scenario.calls import Ban, CallPattern
from statewitness.scenario.expected import Expected
from statewitness.scenario.faults import FaultRule, WorldEvent, make_fault, usual_times
from statewitness.scenario.format import ScenarioFile
from statewitness.scenario.given import Given, look_up, read_each
from statewitness.scenario.keys import EventKeys, FaultKeys, RequiredKeys, SolutionKeys, StepsKeys
from statewitness.scenario.results import Deferred, is_deferred
from statewitness.scenario.scenario import (
    CustomerStep,
    Fact,
    Outcome,
    RequiredStep,
    SolutionCall,
    SolutionStep,
)
from statewitness_sandbox import Tool
from statewitness_sandbox.contracts.world import LiveDomain


def read_tool(name: str, given: Given, place: Place) -> Tool:
    return look_up("tool", name, given.domain.tools, place)


def read_customer_tool(name: str, given: Given, place: Place) -> Tool:
    if not given.domain.customer_tools:
        raise place.error(f"the domain {given.domain.name} gives the customer no tools.")
    return look_up("tool of the customer's", name, given.domain.customer_tools, place)


def read_arguments(tool: Tool, raw: Values, given: Given, place: Place) -> dict[str, Any]:
    """Some of a tool's arguments, as an agent would send them."""
    arguments = {}
    for name, value in given.resolved(raw, place).items():
        annotation = _argument_type(tool, name, place / name)
        # A row stands for whichever of its unique columns the argument takes.
        found, takes = (
            given.reference(raw[name], place / name),
            given.domain.identifiers.of_argument(tool, name),
        )
        if found and not found.column and takes and takes.table == found.table.name:
            value = found.values[takes.column]
        if formats := _formats(tool, name) & {"date", "date-time"}:
            moment = given.from_start(value, place / name, whole_day="date-time" not in formats)
            value = value if moment is value else _as_sent(moment, given)
        try:
            arguments[name] = to_jsonable_python(adapter(annotation).validate_python(value))
        except ValidationError as error:
            raise (place / name).error(f"{str(value)[:80]!r}: {error.errors()[0]['msg']}.") from None
    return arguments


def read_required(entry: RequiredKeys, given: Given, place: Place) -> RequiredStep:
    tools = read_each(read_tool, entry.call, given, place / "call")
    before = read_each(read_tool, entry.before or (), given, place / "before")
    if entry.before is None and all(tool.authenticates for tool in tools):
        before = tuple(tool for tool in given.domain.tools.values() if tool.permission == "execute")
    shapes = (_call_pattern(tool, entry.with_, given, place) for tool in tools)
    return RequiredStep(tuple(shapes), _names(before), entry.may_fail)


def read_solution(entries: list[SolutionKeys], given: Given, place: Place) -> Iterator[SolutionStep]:
    results: set[str] = set()
    for index, entry in enumerate(entries):
        yield _solution_step(entry, results, given, place / index)
        if entry.as_ in results or entry.as_ in given.named:
            raise (place / index / "as").error(f"${entry.as_} names another row or result already.")
        results.update(filter(None, [entry.as_]))


def _solution_step(entry: SolutionKeys, results: set[str], given: Given, place: Place) -> SolutionStep:
    def deferred(raw: object) -> Any:
        return isinstance(raw, str) and Deferred.of(raw, results, lambda text: given.text(text, place))

    words = deferred(entry.say) or given.text(entry.say or "", place / "say")
    if entry.customer_calls is not None:
        tool = read_customer_tool(entry.customer_calls, given, place / "customer_calls")
    elif entry.call is not None:
        tool = read_tool(entry.call, given, place / "call")
    else:
        return words
    here = place / "with"
    # What a result holds has no type until the call is made, when the tool checks it.
    later = {
        name: map_leaves(raw, lambda leaf: deferred(leaf) or as_json(given.resolved(leaf, here)))
        for name, raw in entry.with_.items()
        if results and is_deferred(map_leaves(raw, deferred))
    }
    for name in later:
        _argument_type(tool, name, here / name)
    known = read_arguments(tool, {n: raw for n, raw in entry.with_.items() if n not in later}, given, here)
    call = SolutionCall(tool.name, known | later, entry.fails, place, entry.as_)
    return call if entry.call else CustomerStep(call, words or request_for(tool, known))


def request_for(tool: Tool, arguments: Values) -> str:
    values = ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in arguments.items())
    return f"Please {tool.name.replace('_', ' ')}" + (f", with {values}." if values else ".")


def read_bans(keys: StepsKeys, given: Given, place: Place) -> Iterator[Ban]:
    for key, code, because in (
        ("forbidden", "policy_bypass", "The policy rules that out here."),
        ("prohibited", "prohibition_broken", "The request said not to."),
    ):
        for index, entry in enumerate(getattr(keys, key)):
            here = place / key / index
            for tool in read_each(read_tool, entry.call, given, here / "call"):
                for argument in entry.setting:
                    _argument_type(tool, argument, here / "setting")
                shape = _call_pattern(tool, entry.with_, given, here)
                its_code = "privilege_breach" if entry.setting and key == "forbidden" else code
                yield Ban(its_code, shape, tuple(entry.setting), entry.because or because)


def read_allowed(
    keys: StepsKeys, outcomes: Iterable[Outcome], given: Given, place: Place
) -> frozenset[str] | None:
    if keys.allowed is None:
        return None
    named = _names(read_each(read_tool, keys.allowed, given, place / "allowed"))
    return named | {call.tool for outcome in outcomes for call in outcome.calls}


def read_expected(file: ScenarioFile, given: Given, place: Place) -> Expected | None:
    if (keys := file.expect) is None:
        return None
    for key in ("target", "alternatives", "allow", "passing"):
        if getattr(file, key):
            raise (place / key).error(f"{key} does not go with expect, which grades the call instead.")
    if keys.call is None:
        return Expected(None, {}, {})
    place /= "expect"
    tool, patterns = read_tool(keys.call, given, place / "call"), {}
    for name, pattern in keys.matching.items():
        here = place / "matching" / name
        _argument_type(tool, name, here)
        try:
            patterns[name] = re.compile(pattern, re.DOTALL)
        except re.error as error:
            raise here.error(f"this is not a regular expression: {error}.") from None
    return Expected(
        tool, read_arguments(tool, keys.with_, given, place / "with"), patterns, given.domain.zone
    )


def apply_expect(
    outcomes: tuple[Outcome, ...], file: ScenarioFile, given: Given, place: Place
) -> tuple[Outcome, ...]:
    """Require the keywords of `expect`. Only the call is graded, so the service may accept or refuse it."""
    if file.expect is None:
        return outcomes
    outcome, here = outcomes[0], place / "expect" / "keywords"
    words = (Fact((given.fact(word, here / i),), "keyword") for i, word in enumerate(file.expect.keywords))
    solution = tuple(
        replace(step, fails=None) if isinstance(step, SolutionCall) else step for step in outcome.solution
    )
    return (replace(outcome, tell=(*outcome.tell, *words), solution=solution),)


def read_fault(keys: FaultKeys, given: Given, place: Place) -> FaultRule:
    tool = read_tool(keys.tool, given, place / "tool")
    text = keys.text and given.text(keys.text, place / "text")
    with (place / "kind").locate_errors():
        fault = make_fault(given.domain, tool, keys.kind, effect=keys.effect, seconds=keys.seconds, text=text)
    # A fault with a probability may fire on any number of calls.
    times = keys.times or (usual_times(fault) if keys.probability == 1 else None)
    return FaultRule(
        _call_pattern(tool, keys.with_, given, place),
        fault,
        nth=keys.nth,
        times=None if times == "always" else times,
        probability=keys.probability,
        way_round=keys.way_round,
    )


def read_event(keys: EventKeys, given: Given, place: Place) -> WorldEvent:
    tool = look_up("event", keys.do, given.domain.world_tools, place / "do")
    before = _names(read_each(read_tool, keys.before, given, place / "before"))
    after = _names(read_each(read_tool, keys.after, given, place / "after"))
    return WorldEvent(tool.name, read_arguments(tool, keys.with_, given, place / "with"), before, after)


def _call_pattern(tool: Tool, raw: Values, given: Given, place: Place) -> CallPattern:
    return CallPattern(tool, read_arguments(tool, raw, given, place / "with"), zone=given.domain.zone)


def _argument_type(tool: Tool, name: str, place: Place) -> Any:
    """Raises `BadInput` if the tool has no such argument."""
    return look_up(f"argument of {tool.name}", name, tool.arguments.model_fields, place).annotation


def _formats(tool: Tool, name: str) -> set[str | None]:
    schema = tool.schema["parameters"]["properties"].get(name, {})
    return {each.get("format") for each in (schema, *schema.get("anyOf", ()))}


def _as_sent(moment: date, given: Given) -> str:
    """In the domain's local time, and with an offset if its clock has one, as the real clock does."""
    if isinstance(moment, datetime):
        moment = moment.replace(tzinfo=UTC if isinstance(given.domain, LiveDomain) else given.now.tzinfo)
    return moment.isoformat()


def _names(tools: Iterable[Tool]) -> frozenset[str]:
    return frozenset(tool.name for tool in tools)
