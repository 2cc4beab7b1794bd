"""From a file of recorded conversations to the trials that play them again."""

import logging
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from statewitness.agents.recordings import Recording, read_conversations
from statewitness.agents.replay import Replay
from statewitness.analysis.wording import several
from statewitness.checks.judge.specs import make_judge
from statewitness.core.options import Options
from statewitness.execution.planning import fault_rules
from statewitness.execution.proof import prove
from statewitness.language.model_reader import make_reader
from statewitness.scenario.faults import FaultRule, parse_fault
from statewitness.scenario.scenario import Scenario
from statewitness.scenario.suite import load_suite, scenario_files
from statewitness.trial.job import Job
from statewitness.workflows.importing.tau_matching import NoMatch, TaskMatcher
from statewitness_sandbox import BadInput
from statewitness_sandbox.errors import unknown
from statewitness_sandbox.hashing import digest

log = logging.getLogger(__name__)


def plan_replays(
    suite: str | Path, file: Path, unnamed: str | None, ignore_spans: Collection[str], options: Options
) -> list[Job]:
    """`unnamed` is the scenario of the conversations that name none."""
    conversations = [_named(each, unnamed) for each in read_conversations(file, ignore_spans)]
    if any(each.task for each in conversations):
        groups = _by_task(conversations, suite, file, options)
    else:
        groups = _by_id(conversations, suite, options)
    if not groups:
        raise BadInput(f"{file} has no conversation for these scenarios.")
    order = list(scenario_files(suite))
    scenarios = sorted(groups, key=lambda each: order.index(each.id))
    judge, reader = make_judge(options), make_reader(options)
    named = {scenario: sorted({each.draw for each in groups[scenario]}) for scenario in scenarios}
    draws = {(scenario, draw): scenario.redraw(draw) for scenario in scenarios for draw in named[scenario]}
    prove(list(dict.fromkeys(draws.values())))
    everything = [(each.scenario, each.turns, each.ending) for group in groups.values() for each in group]
    identity = {"conversations": digest(everything)}
    if any(draw for _, draw in draws):
        identity["draws"] = digest([each.draw for group in groups.values() for each in group])
    return [
        Job(drawn, agent, agent.customer, trial, max_calls, faults, judge=judge, reader=reader)
        for scenario, rules in zip(scenarios, fault_rules(scenarios, options.faults), strict=True)
        for max_calls in [_max_calls(scenario, groups[scenario], options)]
        for trial, recording in enumerate(groups[scenario])
        for drawn in [draws[scenario, recording.draw]]
        for planned in [(*drawn.faults, *rules[len(scenario.faults) :])]
        for faults in [(*planned, *_recorded_outages(recording, scenario, planned))]
        for agent in [Replay(f"replay:{file.name}", identity, recording, drawn)]
    ]


def _named(recording: Recording, unnamed: str | None) -> Recording:
    if not (scenario := recording.scenario or unnamed):
        raise BadInput(
            f"{recording.place}: this conversation names no scenario. Give --scenario ID, or log the id as "
            "`scenario` beside its messages, in its metadata or as a span's attribute. To make a new "
            "scenario from it, use: statewitness import log"
        )
    return replace(recording, scenario=scenario)


def _by_id(
    conversations: Sequence[Recording], suite: str | Path, options: Options
) -> dict[Scenario, list[Recording]]:
    known, chosen = scenario_files(suite), scenario_files(suite, options.only, options.skip)
    groups: dict[str, list[Recording]] = defaultdict(list)
    for recording in conversations:
        if recording.scenario not in known and not options.only:
            raise BadInput(f"{recording.place}: " + unknown("scenario", recording.scenario, known))
        if recording.scenario in chosen:
            groups[recording.scenario].append(recording)
    scenarios = load_suite(suite, only=list(groups), seed=options.seed) if groups else []
    by_id = {scenario.id: scenario for scenario in scenarios}
    return {by_id[name]: group for name, group in groups.items()}


def _by_task(
    conversations: Sequence[Recording], suite: str | Path, file: Path, options: Options
) -> dict[Scenario, list[Recording]]:
    """The whole suite is searched, so that `only` does not change which scenario a conversation gets."""
    chosen, scenarios = (
        scenario_files(suite, options.only, options.skip),
        load_suite(suite, seed=options.seed),
    )
    matcher = TaskMatcher(scenarios)
    groups: dict[Scenario, list[Recording]] = defaultdict(list)
    refused: dict[str, list[str]] = defaultdict(list)
    for recording in conversations:
        try:
            groups[matcher.scenario_for(recording)].append(recording)
        except NoMatch as reason:
            refused[str(reason)].append(recording.scenario)
    reasons = "".join(
        f"\n  Task {', '.join(dict.fromkeys(tasks))}: {reason}." for reason, tasks in refused.items()
    )
    if not groups:
        raise BadInput(f"No conversation in {file} is of a task in {suite}.{reasons}")
    if count := sum(map(len, refused.values())):
        total = several(len(conversations), "conversation")
        log.warning("warning: %s: %d of %s cannot be graded on %s.%s", file, count, total, suite, reasons)
    return {scenario: group for scenario, group in groups.items() if scenario.id in chosen}


def _max_calls(scenario: Scenario, recordings: Sequence[Recording], options: Options) -> int | None:
    """A τ run had a limit of its own, and its file says who met it. So our default does not apply."""
    steps = scenario.file.steps
    if options.max_calls is not None or "max_calls" in steps.model_fields_set or not recordings[0].task:
        return options.max_calls
    return max(steps.max_calls, *(len(each.calls) for each in recordings))


def _recorded_outages(
    recording: Recording, scenario: Scenario, planned: Sequence[FaultRule]
) -> Iterator[FaultRule]:
    """A fault for each call that found its service unavailable, unless the run plans that tool's faults."""
    tools = scenario.domain.tools.keys() - {rule.call.tool.name for rule in planned}
    made = Counter[str]()
    for call in recording.calls:
        made[call.tool] += 1
        if call.met_outage and call.tool in tools:
            yield parse_fault(f"{call.tool}#{made[call.tool]}=unavailable", scenario.domain)
