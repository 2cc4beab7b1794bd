"""Each fault that could strike each call of the clean trials, with its risk and its likely cost."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import partial

from statewitness.core.record import Trial
from statewitness.scenario.faults import FaultRule
from statewitness.trial.job import Job
from statewitness.workflows.sweep.plan import changes_of, faults_on, numbered_calls
from statewitness.workflows.sweep.request_sizes import RequestSizes
from statewitness.workflows.sweep.situations import Situation, situation_of
from statewitness_sandbox.contracts.change import Change
from statewitness_sandbox.contracts.domain import DomainContract
from statewitness_sandbox.contracts.money_columns import money_columns, payout_columns
from statewitness_sandbox.contracts.tools import Tool
from statewitness_sandbox.faults.kind import FaultKind
from statewitness_sandbox.faults.registry import fault_kinds


class Stakes(IntEnum):
    """What depends on a call, the riskiest first."""

    MONEY = 0
    MONEY_CHECK = 1
    """A read from which the agent learns whether money moved."""
    ROWS = 2
    NOTHING = 3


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
    moved_money: bool
    """Whether this call did. Another call of the same tool may have been refused."""
    checks: Tool | None
    """The write that a read follows: at once, or later if it shows an amount."""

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
    found = [
        each
        for job, trial in zip(clean, trials, strict=True)
        if trial.verdict != "error" or trial.needs_reader
        for each in _placements_of(job, trial, kinds)
    ]
    paying = {each.rule.call.tool for each in found if each.moved_money}

    def with_stakes(each: Placement) -> Placement:
        if each.rule.call.tool in paying:
            return replace(each, stakes=Stakes.MONEY)
        return replace(each, stakes=Stakes.MONEY_CHECK) if each.checks in paying else each

    return list(map(with_stakes, found))


def _placements_of(job: Job, trial: Trial, kinds: Sequence[str]) -> Iterator[Placement]:
    domain, sizes = job.scenario.domain, RequestSizes(job, trial)
    passed, spare = trial.verdict == "pass", job.limits.calls - len(trial.calls)
    last_write, previous = None, None
    for step, nth, call in numbered_calls(trial):
        if not (tool := domain.tools.get(call.tool)):
            continue
        changes = changes_of(trial, step, call)
        if rules := list(faults_on(domain, call, nth, kinds, changes)):
            situation = situation_of(job, trial, step, call)
            effects = {None, *(change.effect for change in changes)}
            is_check = not tool.writes and (previous is last_write or situation.shows_money)
            place = partial(
                Placement,
                *(job, passed, spare, sizes, step),
                situation=situation,
                stakes=Stakes.ROWS if tool.writes else Stakes.NOTHING,
                moved_money=tool.writes and any(_moves_money(domain, change) for change in changes),
                checks=last_write if is_check else None,
            )
            yield from (place(rule=rule, should_fire=rule.fault.effect in effects) for rule in rules)
        last_write, previous = tool if tool.writes else last_write, tool


def _moves_money(domain: DomainContract, change: Change) -> bool:
    """A payout, or a change to an amount or to whom it is paid.

    Any new amount counts where no column is marked as a payout, and any change where none is marked as money.
    """
    tables, is_new = domain.tables.values(), change.before is None
    return not any(money_columns(*tables)) or any(
        {column.name, column.pays_to}.intersection(change.fields)
        and (column.pays_to or not is_new or not any(payout_columns(*tables)))
        for column in money_columns(domain.tables[change.table])
    )
