"""From scenarios, agents and options to the trials to play."""

from collections.abc import Mapping, Sequence

from statewitness.agents.agent import Agent
from statewitness.customers.casting import cast
from statewitness.runs.proof import prove
from statewitness.runs.trial import Job
from statewitness.scenario.faults import FaultRule, parse_fault
from statewitness.scenario.scenario import Scenario
from statewitness_sandbox import BadInput, Domain

Faults = str | Sequence[str] | Mapping[str, str]
"""`"TOOL=KIND"`, several of those, or `{TOOL: KIND}`."""


def plan_jobs(
    scenarios: Sequence[Scenario],
    agents: Sequence[Agent],
    customer: str | None,
    k: int,
    max_calls: int | None,
    faults: Faults,
) -> list[Job]:
    casts = [cast(scenario, customer) for scenario in scenarios]
    rules = fault_rules(scenarios, faults)
    prove(scenarios)
    return [
        Job(scenario, agent, caster, trial, max_calls, its_rules)
        for scenario, caster, its_rules in zip(scenarios, casts, rules, strict=True)
        for agent in agents
        for trial in range(k)
    ]


def fault_specs(faults: Faults) -> list[str]:
    if isinstance(faults, Mapping):
        return [f"{tool}={kind}" for tool, kind in faults.items()]
    return [faults] if isinstance(faults, str) else list(faults)


def fault_rules(scenarios: Sequence[Scenario], faults: Faults) -> list[tuple[FaultRule, ...]]:
    """Each scenario's own faults, then the run's. In a suite of several domains, a fault must fit one."""
    rules: dict[Domain, list[FaultRule]] = {scenario.domain: [] for scenario in scenarios}
    for spec in fault_specs(faults):
        problems = []
        for domain, found in rules.items():
            try:
                found.append(parse_fault(spec, domain))
            except BadInput as problem:
                problems.append(problem)
        if len(problems) == len(rules):
            raise BadInput(f"--fault {spec}: {problems[0]}")
    return [(*scenario.faults, *rules[scenario.domain]) for scenario in scenarios]
