"""Hashes of what shaped a scenario's conversations, apart from what only grades them."""

from collections.abc import Sequence
from functools import cache

from statewitness.customers.ticket import Ticket
from statewitness.scenario.scenario import Scenario
from statewitness_sandbox.contracts.world import WorldDefinition
from statewitness_sandbox.faults.registry import fault_kinds
from statewitness_sandbox.hashing import digest
from statewitness_sandbox.sources import code_digest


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
def added_fault_code() -> dict[str, str]:
    """A hash of the code of each kind of fault that a package adds."""
    modules = {name: type(kind).__module__ for name, kind in fault_kinds().items()}
    return {
        name: code_digest(module)
        for name, module in modules.items()
        if not module.startswith("statewitness_sandbox.")
    }


@cache
def _tools(domain: WorldDefinition, source: str) -> str:
    return domain.tools_fingerprint(source)


def _customer(scenario: Scenario, customer: str, phrasings: Sequence[str]) -> str:
    if customer == Ticket.name or not (script := scenario.script):
        return digest(scenario.ticket)
    # Asked what they mean, a customer says the plain opening. Other phrasings are heard only if played.
    opens = {name: script.opens.get(name) for name in sorted({*phrasings, "plain", "zh"})}
    return digest(
        scenario.file.customer.model_dump(exclude_defaults=True, exclude={"opens", "ticket"}), opens
    )
