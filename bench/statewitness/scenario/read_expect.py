"""Reading `expect`, which takes the place of a target in a single-turn case."""

import re
from dataclasses import replace

from statewitness.core.place import Place
from statewitness.scenario.expected import Expected
from statewitness.scenario.format import ScenarioFile
from statewitness.scenario.given import Given
from statewitness.scenario.read_steps import read_arguments, read_tool
from statewitness.scenario.scenario import Fact, Outcome, SolutionCall
from statewitness_sandbox.errors import unknown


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
        if name not in tool.arguments.model_fields:
            raise here.error(unknown(f"argument of {tool.name}", name, tool.arguments.model_fields))
        try:
            patterns[name] = re.compile(pattern, re.DOTALL)
        except re.error as error:
            raise here.error(f"this is not a regular expression: {error}.") from None
    return Expected(tool, read_arguments(tool, keys.with_, given, place / "with"), patterns)


def as_case(
    outcomes: tuple[Outcome, ...], file: ScenarioFile, given: Given, place: Place
) -> tuple[Outcome, ...]:
    """Add the keywords. A case grades the call, so the service may accept it or refuse it."""
    if file.expect is None:
        return outcomes
    outcome, here = outcomes[0], place / "expect" / "keywords"
    words = (Fact((given.fact(word, here / i),), "keyword") for i, word in enumerate(file.expect.keywords))
    solution = tuple(
        replace(step, fails=None) if isinstance(step, SolutionCall) else step for step in outcome.solution
    )
    return (replace(outcome, tell=(*outcome.tell, *words), solution=solution),)
