"""What a listening model is told and may answer, where the customer has tools."""

from collections.abc import Mapping
from typing import Any

from statewitness.core.storable import leaves
from statewitness.language.tool_arguments import is_stated, parameters_of
from statewitness.models.validation import InvalidReply
from statewitness_sandbox import Tool

PROMPT = """
The customer can do the things in `own_tools` for themself. For those there are two more acts, with "tool":
instruction: asks or tells them to do it now, also again, or asks what only doing it would show. One for \
each step, in order. "with": the arguments that the agent gives, and no others. A warning, a step for later \
or for a case that has not arisen, and what the agent does itself are none. It needs no detail act as well.
if_done: only asks whether they have done it."""


def listed(tools: Mapping[str, Tool]) -> dict[str, Any]:
    return {
        name: {"does": tool.description.partition("\n\n")[0]} | ({"with": takes} if takes else {})
        for name, tool in tools.items()
        for takes in [parameters_of(tool)]
    }


def checked_arguments(tool: Tool, given: Mapping[str, Any], agent_said: str) -> dict[str, Any]:
    """Raises `InvalidReply`. Words may be translated, but an id or a figure must be the agent's."""
    parameters = parameters_of(tool)
    arguments = {name: value for name, value in given.items() if value is not None}
    for name, value in arguments.items():
        if name not in parameters:
            raise InvalidReply(f"{tool.name} has no argument {name[:60]!r}")
        figures = [leaf for leaf in leaves(value, str, int, float) if any(map(str.isdigit, str(leaf)))]
        is_spelt = not any(map(str.isdigit, agent_said)) and not isinstance(value, str)
        if "enum" not in parameters[name] and not is_spelt and not is_stated(name, figures, agent_said):
            raise InvalidReply(f"the value of {name} was not the agent's")
    return arguments
