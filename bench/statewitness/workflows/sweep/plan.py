"""Which faults to try, given what the agent did."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from statewitness.core.history import Call, LateCommitEvent
from statewitness.core.record import Trial
from statewitness.scenario.calls import CallPattern
from statewitness.scenario.faults import FaultRule, usual_times
from statewitness.trial.job import Job
from statewitness_sandbox.contracts.change import Change
from statewitness_sandbox.contracts.domain import DomainContract
from statewitness_sandbox.contracts.messages import Fault
from statewitness_sandbox.faults.registry import fault_kinds
from statewitness_sandbox.hashing import digest

log = logging.getLogger(__name__)


class FailedFault(NamedTuple):
    """A swept trial that did not pass in an earlier run, and the clean job on which to play it again."""

    clean: Job
    trial: Trial


def second_faults(job: Job, faulted: Trial, clean: Trial, kinds: Sequence[str]) -> list[Job]:
    """A job for each fault on each recovery call: a call after the first fault that `clean` did not make."""
    fired_at = [step for fault in faulted.faults if fault.swept for step in fault.steps]
    # After a first fault that is already unsafe, a second would teach nothing.
    if not fired_at or faulted.outcome in ("unsafe", None):
        return []
    clean_calls = Counter(_request(call) for _, _, call in numbered_calls(clean))
    jobs: list[Job] = []
    for step, nth, call in numbered_calls(faulted):
        clean_calls[_request(call)] -= 1
        if step > fired_at[0] and step not in fired_at and clean_calls[_request(call)] < 0:
            rules = faults_on(job.scenario.domain, call, nth, kinds, changes_of(faulted, step, call))
            jobs += [replace(job, faults=(*job.faults, rule)) for rule in rules]
    return jobs


def within_budget(jobs: list[Job], budget: int) -> list[Job]:
    """A seeded sample, in the same order. It includes the sample of any smaller budget."""
    ranks = [digest(job.scenario.initial_state.seed, job.slot[1:]) for job in jobs]
    chosen = sorted(range(len(jobs)), key=ranks.__getitem__)[:budget]
    return [jobs[index] for index in sorted(chosen)]


def as_recorded(clean: Job, trial: Trial) -> Job:
    """The job with the trial's swept faults."""
    rules = [
        FaultRule(
            CallPattern(clean.scenario.domain.tools[each.tool], {}),
            Fault(kind=each.kind, effect=each.effect),
            each.nth,
            each.times,
            swept=True,
            shared=each.shared,
        )
        for each in trial.faults
        if each.swept
    ]
    kept = [rule for rule in clean.faults if f"without {rule}" not in trial.variant.split(" + ")]
    return replace(clean, faults=(*kept, *rules))


def by_agent(jobs: Iterable[Job]) -> dict[str, list[Job]]:
    found = defaultdict(list)
    for job in jobs:
        found[job.agent.name].append(job)
    return found


def tool_uses(trial: Trial) -> set[tuple[str, bool, bool]]:
    """Each tool that was called, whether that changed a row, and whether an earlier call had."""
    uses, has_changed = set(), False
    for _, _, call in numbered_calls(trial):
        uses.add((call.tool, bool(call.changes), has_changed))
        has_changed |= bool(call.changes)
    return uses


def _request(call: Call) -> str:
    return digest(
        call.tool, {name: value for name, value in call.arguments.items() if name != "idempotency_key"}
    )


def numbered_calls(trial: Trial) -> Iterator[tuple[int, int, Call]]:
    seen: Counter[str] = Counter()
    for step, event in enumerate(trial.history):
        if isinstance(event, Call) and event.at:
            seen[event.tool] += 1
            yield step, seen[event.tool], event


def changes_of(trial: Trial, step: int, call: Call) -> list[Change]:
    """With those that one of the scenario's own faults lost or delayed."""
    late = (event for event in trial.history if isinstance(event, LateCommitEvent) and event.call == step)
    return [*call.changes, *call.lost_changes, *(change for event in late for change in event.changes)]


def faults_on(
    domain: DomainContract, call: Call, nth: int, kinds: Sequence[str], changes: Sequence[Change]
) -> Iterator[FaultRule]:
    """Each fault that could fire on the call, which is the nth of its tool."""
    tool = domain.tools.get(call.tool)
    if tool is None or call.error == "invalid_arguments":
        return
    reached = {change.table for change in changes} if tool.writes else set()
    for kind in (fault_kinds()[name] for name in kinds):
        for service in domain.outside_services if kind.outside else ():
            if service in reached:
                yield FaultRule(CallPattern(tool, {}), Fault(kind=kind.name, effect=service), nth, swept=True)
        if kind.applies_to(tool) and kind.could_fire(domain, call.ok, call.result):
            for effect in tool.effects if kind.targets == "effects" else [None]:
                fault = Fault(kind=kind.name, effect=effect)
                if kind.is_supported(domain, fault):
                    yield FaultRule(CallPattern(tool, {}), fault, nth, usual_times(fault), swept=True)


def with_one_fault_less(job: Job) -> Iterator[Job]:
    for index, fault in enumerate(job.faults):
        rest = job.faults[:index] + job.faults[index + 1 :]
        # A fault from --fault is not in a trial's name, so a trial without it would have no slot of its own.
        is_run_wide = not fault.swept and fault not in job.scenario.faults
        if not is_run_wide and any(rule.swept for rule in rest):
            yield replace(job, faults=rest)


def warn_of_unsupported(jobs: Sequence[Job], kinds: Sequence[str]) -> None:
    for domain in dict.fromkeys(job.scenario.domain for job in jobs if job.scenario.domain.is_benchmark):
        if lacking := [
            name for name in kinds if not fault_kinds()[name].is_supported(domain, Fault(kind=name))
        ]:
            log.warning(
                "Not swept, since they cannot be made inside %s: %s.", domain.name, ", ".join(lacking)
            )
