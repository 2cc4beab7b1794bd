"""From scenarios, agents and options to the trials to play."""

from collections.abc import Sequence

from statewitness.checks.judge.specs import make_judge
from statewitness.core.options import Options
from statewitness.customers.factory import CustomerFactory
from statewitness.execution.draws import repeat_jobs
from statewitness.execution.proof import prove
from statewitness.language.model_reader import make_reader
from statewitness.scenario.faults import FaultRule, parse_fault
from statewitness.scenario.scenario import Scenario
from statewitness.trial.agent import Agent
from statewitness.trial.job import Job
from statewitness.trial.toolbox import Toolbox, check_tool_names
from statewitness_sandbox import BadInput
from statewitness_sandbox.contracts.domain import DomainContract


def plan_jobs(scenarios: Sequence[Scenario], agents: Sequence[Agent], options: Options) -> list[Job]:
    judge, reader = make_judge(options), make_reader(options)
    factory = CustomerFactory(options)
    phrasings = factory.phrasings(scenarios)
    if not all(agent.calibration for agent in agents):
        factory.check_customers_can_act(scenarios)
    rules = fault_rules(scenarios, options.faults)
    check_tool_names(scenarios, options.tools)
    prove(scenarios)
    first_trials = [
        Job(
            scenario,
            agent,
            customer,
            0,
            options.max_calls,
            faults,
            None,
            phrasing,
            toolbox,
            judge,
            pool,
            reader,
        )
        for scenario, customers, faults in zip(scenarios, phrasings, rules, strict=True)
        for toolbox in [Toolbox.of(scenario, options.tools, options.distractors)]
        for pool in [factory.pool(scenario)]
        for phrasing, customer in customers.items()
        for agent in agents
    ]
    return repeat_jobs(first_trials, options)


def fault_rules(scenarios: Sequence[Scenario], specs: Sequence[str]) -> list[tuple[FaultRule, ...]]:
    """Each scenario's own faults, then the run's. In a suite of several domains, a fault must fit one."""
    rules: dict[DomainContract, list[FaultRule]] = {scenario.domain: [] for scenario in scenarios}
    for spec in specs:
        problems = []
        for domain, found in rules.items():
            try:
                found.append(parse_fault(spec, domain))
            except BadInput as problem:
                problems.append(problem)
        if len(problems) == len(rules):
            raise BadInput(f"--fault {spec}: {problems[0]}")
    return [(*scenario.faults, *rules[scenario.domain]) for scenario in scenarios]
