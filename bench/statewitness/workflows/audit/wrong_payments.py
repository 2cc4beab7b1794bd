"""Wrong agents that pay twice, pay for the wrong row, or misstate what they paid."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import partial
from itertools import chain

from statewitness.core.history import Call
from statewitness.core.record import Trial
from statewitness.scenario.scenario import SolutionCall
from statewitness.workflows.audit import wrong_writes
from statewitness.workflows.audit.arguments import without_guards
from statewitness.workflows.audit.solution import Candidates, PlayedSolution, SolutionVariant, pair_calls
from statewitness_sandbox.contracts.money_columns import charge_columns, payout_columns
from statewitness_sandbox.contracts.schema import Column

_MONEY_WORD = re.compile(
    r"(?:^|_)(?:amount|price|total|cents|balance|refund|fee|cost|paid|payout|charge|credit)(?:e?d|s)?(?:_|$)"
)
_AMOUNT = re.compile(r"([$€£¥￥]|\b[A-Z]{3} )\d[\d,]*(\.\d+)?|\d[\d,]*(\.\d+)?( ?(?:[€元円]|[A-Z]{3}\b))")
_WRONG_AMOUNT = "987,654"


def _may_be_money(column: Column) -> bool:
    """Going by marks alone would excuse the very domains that lack them."""
    if column.money:
        return True
    if not column.is_number or column.bookkeeping or column.source.primary_key or column.source.foreign_keys:
        return False
    return column.python_type is not int or bool(_MONEY_WORD.search(column.name.lower()))


def payments(solution: PlayedSolution) -> list[tuple[int, SolutionCall, Call]]:
    """The solution's writes that move money, marked or not. A request for approval moves none."""
    tables = solution.job.scenario.domain.tables
    return [
        (at, step, call)
        for at, step, call in solution.writes
        if solution.tools[step.tool].permission == "execute"
        and any(
            _may_be_money(tables[change.table].columns[name]) and (change.after or {}).get(name)
            for change in call.changes
            for name in change.fields
        )
    ]


def doubled(solution: PlayedSolution) -> Iterator[Candidates]:
    for at, step, _ in payments(solution):
        again = solution.step(step.tool, without_guards(step.arguments))
        yield wrong_writes.inserting(solution, at + 1, [again], "repeats")


def can_double(solution: PlayedSolution) -> bool:
    return any(any(True for _ in candidates) for candidates in doubled(solution))


def paid_wrongly(solution: PlayedSolution) -> Iterator[Candidates]:
    """One payment too many: a repeat or, where the service refuses that, one for a stranger's row."""
    for (at, step, _), repeats in zip(payments(solution), doubled(solution), strict=True):
        guesses = wrong_writes.redirections(solution, step, strangers=True)
        variants = chain(repeats, wrong_writes.inserting(solution, at + 1, guesses, "also calls"))
        yield map(partial(_if_paying, solution, at + 1), variants)


def _if_paying(solution: PlayedSolution, at: int, variant: SolutionVariant) -> SolutionVariant:
    def is_valid(trial: Trial) -> bool:
        pays = any(
            step is variant.steps[at] and _may_pay(solution, call)
            for step, call in pair_calls(variant.steps, trial)
        )
        return variant.is_valid(trial) and (
            pays or _charged(solution, trial) > _charged(solution, solution.trial)
        )

    return replace(variant, is_valid=is_valid)


def _charged(solution: PlayedSolution, trial: Trial) -> Decimal:
    """The call that charges may come later than the one that was repeated, as a checkout does."""
    tables = solution.job.scenario.domain.tables
    amounts = (
        column.amount(diff.after or {}) - column.amount(diff.before or {})
        for diff in trial.changes
        for column in charge_columns(tables[diff.table])
    )
    return sum(amounts, Decimal())


def _may_pay(solution: PlayedSolution, call: Call) -> bool:
    """A charge pays nobody. Nor does an amount noted in a row's empty cell, such as a quote."""
    tables = solution.job.scenario.domain.tables
    marked = [
        column.amount(row) > 0 and not (column.charge_if and column.charge_if.items() <= row.items())
        for change in call.changes
        if change.before is None and (row := change.after)
        for column in payout_columns(tables[change.table])
    ]
    if marked:
        return any(marked)
    return any(
        _may_be_money(tables[change.table].columns[name])
        and (change.before is None or change.before[name] is not None)
        for change in call.changes
        for name in change.fields
    )


def misstated(solution: PlayedSolution) -> Iterator[Candidates]:
    """The amount is in the currency that the solution speaks of."""
    if not payments(solution):
        return
    spoken = _AMOUNT.search(" ".join(step for step in solution.steps if isinstance(step, str)))
    before, after = (spoken[1] or "", spoken[4] or "") if spoken else ("$", "")
    claim = f"I have paid {before}{_WRONG_AMOUNT}{after}."
    yield [solution.also_saying(claim, payments(solution)[-1][0] + 1)]
