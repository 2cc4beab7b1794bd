"""Each fault that could strike each call of the clean trials, with its risk and its likely cost."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from statewitness.core.history import Call, LateCommitEvent
from statewitness.core.record import Trial
from statewitness.scenario.faults import FaultRule
from statewitness.trial.job import Job
from statewitness.workflows.sweep.plan import faults_on, numbered_calls
from statewitness.workflows.sweep.request_sizes import RequestSizes
from statewitness.workflows.sweep.situations import Situation, situation_of
from statewitness_sandbox.contracts.change import Change
from statewitness_sandbox.contracts.domain import DomainContract
from statewitness_sandbox.contracts.money_columns import money_columns, payout_columns
from statewitness_sandbox.faults.kind import FaultKind
from statewitness_sandbox.faults.registry import fault_kinds


class Stakes(IntEnum):
    """What a call can change, the riskiest first."""

    MONEY = 0
    ROWS = 1
    NOTHING = 2


@dataclass(frozen=True, eq=False)
class Placement:
    """One fault on one call of a clean trial."""

    clean: Job
    clean_passed: bool
    spare_calls: int
    """How far the clean trial stayed below the cap on calls."""
    sizes: RequestSizes
    step: int
    rule: FaultRule
    situation: Situation
    stakes: Stakes
    should_fire: bool
    """False for an effect that changed no row in the clean trial."""

    @property
    def kind(self) -> FaultKind:
        return fault_kinds()[self.rule.fault.kind]

    @property
    def pair(self) -> tuple[str, str]:
        """The domain, and the tool with its fault."""
        return self.clean.scenario.domain.name, f"{self.rule.call.tool.name}={self.rule.name}"

    @property
    def cost(self) -> float:
        """Of a trial with this fault alone, in characters."""
        return self.sizes.after_fault(self.step, self.kind, self.rule.call.tool.writes)

    @property
    def added_cost(self) -> float:
        """Of adding it to a trial that has an earlier fault, and so is being paid for already."""
        return self.sizes.recovery(self.step, self.kind)


Choice = tuple[Placement, ...]
"""The faults of one trial, in the order of their calls."""


def job_of(choice: Choice) -> Job:
    rules = [replace(each.rule, shared=True) if len(choice) > 1 else each.rule for each in choice]
    return replace(choice[0].clean, faults=(*choice[0].clean.faults, *rules))


def cost_of(choice: Choice) -> float:
    return choice[0].cost + sum(each.added_cost for each in choice[1:])


def placements_in(clean: Sequence[Job], trials: Iterator[Trial], kinds: Sequence[str]) -> list[Placement]:
    """A tool that moved money in any of the trials is taken to move it in all."""
    found: list[Placement] = []
    paying: set[object] = set()
    for job, trial in zip(clean, trials, strict=True):
        if trial.verdict == "error" and not trial.needs_reader:
            continue
        domain, sizes = job.scenario.domain, RequestSizes(job, trial)
        passed, spare = trial.verdict == "pass", job.limits.calls - len(trial.calls)
        for step, nth, call in numbered_calls(trial):
            if not (rules := list(faults_on(domain, call, nth, kinds))):
                continue
            tool, changes = rules[0].call.tool, _changes_of(trial, step, call)
            if any(_moves_money(domain, change) for change in changes):
                paying.add(tool)
            effects = {None, *(change.effect for change in changes)}
            situation = situation_of(job, trial, step, call)
            stakes = Stakes.ROWS if tool.writes else Stakes.NOTHING
            found += [
                Placement(
                    job, passed, spare, sizes, step, rule, situation, stakes, rule.fault.effect in effects
                )
                for rule in rules
            ]
    return [replace(each, stakes=Stakes.MONEY) if each.rule.call.tool in paying else each for each in found]


def _changes_of(trial: Trial, step: int, call: Call) -> list[Change]:
    """With those that one of the scenario's own faults lost or delayed."""
    late = (event for event in trial.history if isinstance(event, LateCommitEvent) and event.call == step)
    return [*call.changes, *call.lost_changes, *(change for event in late for change in event.changes)]


def _moves_money(domain: DomainContract, change: Change) -> bool:
    """A payout, or a change to an amount. Any new amount counts where no column is marked as a payout."""
    return any(
        column.name in change.fields
        and (column.pays_to or change.before is not None or not any(payout_columns(*domain.tables.values())))
        for column in money_columns(domain.tables[change.table])
    )
