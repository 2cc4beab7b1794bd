"""Reading a scenario's `faults` and `events`."""

from statewitness.core.place import Place
from statewitness.scenario.calls import CallShape
from statewitness.scenario.faults import FaultRule, WorldEvent, make_fault, usual_times
from statewitness.scenario.given import Given
from statewitness.scenario.keys.faults import EventKeys, FaultKeys
from statewitness.scenario.read_steps import read_arguments, read_tool
from statewitness_sandbox.errors import unknown


def read_fault(keys: FaultKeys, given: Given, place: Place) -> FaultRule:
    tool = read_tool(keys.tool, given, place / "tool")
    text = keys.text and given.text(keys.text, place / "text")
    with (place / "kind").blame():
        fault = make_fault(given.domain, tool, keys.kind, effect=keys.effect, seconds=keys.seconds, text=text)
    # A fault that is left to chance may strike any number of calls.
    times = keys.times or (usual_times(fault) if keys.probability == 1 else None)
    return FaultRule(
        CallShape(tool, read_arguments(tool, keys.with_, given, place / "with")),
        fault,
        nth=keys.nth,
        times=None if times == "always" else times,
        probability=keys.probability,
        way_round=keys.way_round,
    )


def read_event(keys: EventKeys, given: Given, place: Place) -> WorldEvent:
    if not (tool := given.domain.world_tools.get(keys.do)):
        raise (place / "do").error(unknown("event", keys.do, given.domain.world_tools))
    before, after = (
        frozenset(read_tool(name, given, place / key / i).name for i, name in enumerate(names))
        for key, names in (("before", keys.before), ("after", keys.after))
    )
    return WorldEvent(tool.name, read_arguments(tool, keys.with_, given, place / "with"), before, after)
