"""Hashes of what shaped a scenario's conversations, apart from what only grades them."""

from collections.abc import Sequence
from functools import cache

from pydantic_core import to_jsonable_python

from statewitness.customers.ticket import Ticket
from statewitness.scenario.scenario import Scenario
from statewitness_sandbox.contracts.world import WorldDefinition
from statewitness_sandbox.hashing import digest


def conditions_of(scenario: Scenario, customer: str, phrasings: Sequence[str]) -> dict[str, str]:
    """For that customer and those phrasings. `Scenario.hashes` has those of the rows and the policy."""
    file, state = scenario.file, scenario.initial_state
    return {
        "tools": _tools(state.domain, state.source),
        "customer": _customer(scenario, customer, phrasings),
        "faults": digest([keys.model_dump(exclude_defaults=True) for keys in file.faults]),
        "events": digest([keys.model_dump(exclude_defaults=True) for keys in file.events]),
        "limits": digest(file.steps.max_calls, file.steps.max_turns),
    }


@cache
def _tools(domain: WorldDefinition, source: str) -> str:
    return domain.tools_fingerprint(source)


def _customer(scenario: Scenario, customer: str, phrasings: Sequence[str]) -> str:
    if customer == Ticket.name or not (script := scenario.script):
        return digest(scenario.ticket)
    # Asked what they mean, a customer says the plain opening. Other phrasings are heard only if played.
    opens = {name: script.opens.get(name) for name in sorted({*phrasings, "plain", "zh"})}
    wants = [
        vars(want) | {"call": (want.call.tool.name, want.call.arguments, want.call.about)}
        for want in script.wants
    ]
    return digest(to_jsonable_python(vars(script) | {"opens": opens, "wants": wants}, fallback=str))
