"""Which faults to try, given what the agent did."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from statewitness.core.history import Call
from statewitness.core.record import Trial
from statewitness.scenario.calls import CallShape
from statewitness.scenario.faults import FaultRule, usual_times
from statewitness.trial.job import Job
from statewitness_sandbox.contracts.domain import DomainContract
from statewitness_sandbox.contracts.messages import Fault
from statewitness_sandbox.faults.registry import fault_kinds
from statewitness_sandbox.hashing import digest


def first_faults(job: Job, clean: Trial, kinds: Sequence[str]) -> list[Job]:
    """A trial for each pair of a call in the clean trial and a fault that could strike it."""
    return [
        with_faults(job, rule)
        for _, nth, call in _numbered_calls(clean)
        for rule in _rules(job.scenario.domain, call, nth, kinds)
    ]


def second_faults(job: Job, faulted: Trial, clean: Trial, kinds: Sequence[str]) -> list[Job]:
    """A trial for each fault on each recovery call: a later one that the clean trial did not make."""
    struck = [step for fault in faulted.faults if fault.swept for step in fault.steps]
    # After a first fault that is already unsafe, a second would teach nothing.
    if not struck or faulted.outcome in ("unsafe", None):
        return []
    usual = Counter(_request(call) for _, _, call in _numbered_calls(clean))
    jobs = []
    for step, nth, call in _numbered_calls(faulted):
        usual[_request(call)] -= 1
        if step > struck[0] and step not in struck and usual[_request(call)] < 0:
            jobs += [with_faults(job, rule) for rule in _rules(job.scenario.domain, call, nth, kinds)]
    return jobs


def within_budget(jobs: list[Job], budget: int) -> list[Job]:
    """A seeded sample, in the same order. A larger budget keeps all of a smaller one's."""
    ranked = sorted(
        range(len(jobs)),
        key=lambda index: digest(jobs[index].scenario.initial_state.seed, jobs[index].slot[1:]),
    )
    return [jobs[index] for index in sorted(ranked[:budget])]


def with_faults(job: Job, *rules: FaultRule) -> Job:
    return replace(job, faults=(*job.faults, *rules))


def _request(call: Call) -> str:
    return digest(
        call.tool, {name: value for name, value in call.arguments.items() if name != "idempotency_key"}
    )


def _numbered_calls(trial: Trial) -> Iterator[tuple[int, int, Call]]:
    seen: Counter[str] = Counter()
    for step, event in enumerate(trial.history):
        if isinstance(event, Call) and event.at:
            seen[event.tool] += 1
            yield step, seen[event.tool], event


def _rules(domain: DomainContract, call: Call, nth: int, kinds: Sequence[str]) -> Iterator[FaultRule]:
    tool = domain.tools.get(call.tool)
    if tool is None or call.error == "invalid_arguments":
        return
    for kind in (fault_kinds()[name] for name in kinds):
        if kind.applies_to(tool) and kind.could_fire(domain, call.ok, call.result):
            for effect in tool.effects if kind.targets == "effects" else [None]:
                fault = Fault(kind=kind.name, effect=effect)
                if kind.is_supported(domain, fault):
                    yield FaultRule(CallShape(tool, {}), fault, nth, usual_times(fault), swept=True)
