"""The tools that one agent is given: the domain's or some of them, and distractors that always fail."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from statewitness.scenario.scenario import Scenario
from statewitness_sandbox import BadInput, Tool
from statewitness_sandbox.contracts.pass_through import PassThroughTools
from statewitness_sandbox.errors import unknown

_DISTRACTORS = {
    "legacy_{}": "The version of {} in the retired system.",
    "{}_preview": "Opens {} in the staging environment.",
    "bulk_{}": "Queues {} as a nightly batch job.",
    "partner_{}": "The same as {}, for marketplace partners' records.",
    "{}_report": "Usage statistics for {}.",
}


@dataclass(frozen=True)
class Toolbox:
    domain: str
    declared: Mapping[str, Tool]
    """All the domain's tools, whether or not the agent is given them."""
    tools: dict[str, Tool]
    distractors: dict[str, dict[str, Any]]
    read_only: bool = False

    @classmethod
    def of(cls, scenario: Scenario, only: Sequence[str] = (), distractors: int = 0) -> "Toolbox":
        everything = scenario.domain.tools
        tools = {
            name: tool for name, tool in everything.items() if not only or {name, tool.through} & {*only}
        }
        tools |= {tool.through: everything[tool.through] for tool in tools.values() if tool.through}
        if not distractors:
            return cls(scenario.domain.name, everything, tools, {})
        candidates = [
            tool.schema | {"name": form.format(name), "description": text.format(name)}
            for name, tool in tools.items()
            for form, text in _DISTRACTORS.items()
            if form.format(name) not in everything and not tool.through
        ]
        rng = random.Random(scenario.initial_state.seed)
        chosen = rng.sample(candidates, min(distractors, len(candidates)))
        return cls(scenario.domain.name, everything, tools, {schema["name"]: schema for schema in chosen})

    @property
    def schemas(self) -> list[dict[str, Any]]:
        real = [tool.schema for tool in self.tools.values() if not tool.through]
        # Sorted by name, so that an agent cannot tell a distractor by its position.
        return (
            sorted([*real, *self.distractors.values()], key=lambda s: s["name"]) if self.distractors else real
        )

    @property
    def pass_through(self) -> PassThroughTools | None:
        """The declared tools, if they are those of an application that takes a client's own requests."""
        return self.declared if isinstance(self.declared, PassThroughTools) else None

    def refusal(self, name: str, *, is_raw: bool = False) -> tuple[str, str] | None:
        """The error code and message for a call that must not reach the services."""
        if name in self.distractors:
            return "wrong_tool", f"{name} does not apply to this account."
        # To refuse a request that matches no tool would hide the harm that it does.
        if name not in self.tools and (not is_raw or name in self.declared):
            return "unknown_tool", unknown("tool", name, (schema["name"] for schema in self.schemas))
        if self.read_only and self.declared[name].writes:
            return "permission_denied", "This is a connection check, in which nothing can be changed."
        return None


def check_tool_names(scenarios: Sequence[Scenario], names: Sequence[str]) -> None:
    known = {name for domain in {scenario.domain for scenario in scenarios} for name in domain.tools}
    if unknown_names := set(names) - known:
        raise BadInput("--tools: " + unknown("tool", min(unknown_names), sorted(known)))
