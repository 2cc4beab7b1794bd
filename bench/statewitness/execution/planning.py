"""From scenarios, agents and options to the trials to play."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from statewitness.agents.recordings import Recording, read_conversations
from statewitness.agents.replay import Replay
from statewitness.checks.judge.specs import make_judge
from statewitness.core.options import Options
from statewitness.customers.factory import CustomerFactory
from statewitness.execution.draws import repeat_jobs
from statewitness.execution.proof import prove
from statewitness.scenario.faults import FaultRule, parse_fault
from statewitness.scenario.scenario import Scenario
from statewitness.scenario.suite import load_suite, scenario_files
from statewitness.trial.agent import Agent
from statewitness.trial.job import Job
from statewitness.trial.toolbox import Toolbox, check_tool_names
from statewitness_sandbox import BadInput
from statewitness_sandbox.contracts.domain import DomainContract
from statewitness_sandbox.errors import unknown
from statewitness_sandbox.hashing import digest


def plan_jobs(scenarios: Sequence[Scenario], agents: Sequence[Agent], options: Options) -> list[Job]:
    factory, judge = CustomerFactory(options), make_judge(options)
    phrasings = factory.phrasings(scenarios)
    rules = _fault_rules(scenarios, options.faults)
    check_tool_names(scenarios, options.tools)
    prove(scenarios)
    first_trials = [
        Job(scenario, agent, customer, 0, options.max_calls, faults, None, phrasing, toolbox, judge, pool)
        for scenario, customers, faults in zip(scenarios, phrasings, rules, strict=True)
        for toolbox in [Toolbox.of(scenario, options.tools, options.distractors)]
        for pool in [factory.pool(scenario)]
        for phrasing, customer in customers.items()
        for agent in agents
    ]
    return repeat_jobs(first_trials, options)


def plan_replays(suite: str | Path, file: Path, options: Options) -> list[Job]:
    known, chosen = scenario_files(suite), scenario_files(suite, options.only)
    recordings: dict[str, list[Recording]] = defaultdict(list)
    for recording in read_conversations(file):
        if recording.scenario not in known and not options.only:
            raise BadInput(f"{recording.place}: " + unknown("scenario", recording.scenario, known))
        if recording.scenario in chosen:
            recordings[recording.scenario].append(recording)
    if not recordings:
        raise BadInput(f"{file} has no conversation for these scenarios.")
    scenarios, judge = load_suite(suite, only=list(recordings), seed=options.seed), make_judge(options)
    named = {each.id: {recording.draw for recording in recordings[each.id]} for each in scenarios}
    draws = {(each.id, draw): each.redraw(draw) for each in scenarios for draw in sorted(named[each.id])}
    prove(list(dict.fromkeys(draws.values())))
    everything = [(each.scenario, each.turns, each.ending) for group in recordings.values() for each in group]
    identity = {"conversations": digest(everything)}
    if any(draw for _, draw in draws):
        identity["draws"] = digest([each.draw for group in recordings.values() for each in group])
    return [
        Job(drawn, agent, agent.customer, trial, options.max_calls, faults, judge=judge)
        for scenario, rules in zip(scenarios, _fault_rules(scenarios, options.faults), strict=True)
        for trial, recording in enumerate(recordings[scenario.id])
        for drawn in [draws[scenario.id, recording.draw]]
        for faults in [(*drawn.faults, *rules[len(scenario.faults) :])]
        for agent in [Replay(f"replay:{file.name}", identity, recording, _opening(drawn))]
    ]


def _opening(scenario: Scenario) -> str:
    return scenario.ticket or next(iter(scenario.script.opens.values() if scenario.script else [""]))


def _fault_rules(scenarios: Sequence[Scenario], specs: Sequence[str]) -> list[tuple[FaultRule, ...]]:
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
