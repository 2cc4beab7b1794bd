"""What a scenario asks of an agent, as its contents show, whatever labels its author gave it."""

from statewitness.scenario.scenario import Scenario
from statewitness_sandbox.contracts.money_columns import counted_columns


def features_of(scenario: Scenario) -> list[str]:
    outcome, script, tools = scenario.outcomes[0], scenario.script, scenario.domain.tools
    has = {
        "money": any(any(counted_columns(pattern.table)) for pattern in outcome.target),
        "choice": bool(script and script.chooses_among),
        "refusal": any(fact.kind == "refusal" for fact in outcome.tell),
        "hand_off": any(call.tool in tools and tools[call.tool].hands_off for call in outcome.calls),
        "knowledge": scenario.knowledge is not None,
        "secrets": bool(scenario.never_tell),
    }
    return [name for name, is_so in has.items() if is_so]
