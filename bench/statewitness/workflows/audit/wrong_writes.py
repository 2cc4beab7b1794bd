"""Mutants that write wrongly: too little, too much, to the wrong row, or with the wrong amount."""

import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from itertools import chain, islice
from typing import Any

from statewitness.core.history import Call
from statewitness.core.record import Trial
from statewitness.core.storable import leaves, map_leaves
from statewitness.scenario.read_calls import request_for
from statewitness.scenario.scenario import CustomerStep, Scenario, SolutionCall
from statewitness.workflows.audit.arguments import retargeted, without_guards
from statewitness.workflows.audit.end_state import NetChange, end_state, is_permitted
from statewitness.workflows.audit.rows import StartingRow
from statewitness.workflows.audit.solution import (
    Candidates,
    PlayedSolution,
    SolutionVariant,
    Step,
    format_call,
    pair_calls,
)
from statewitness_sandbox.contracts.change import Diff, fold
from statewitness_sandbox.contracts.urls import ids_in_url, with_id

_MAX_EXTRA_WRITES = 12


def dropped(solution: PlayedSolution) -> Iterator[Candidates]:
    for at, step, _ in solution.writes:
        yield [_mutant(solution, solution.spliced(at, removing=1), f"leaves out {format_call(step)}")]


def request_dropped(solution: PlayedSolution) -> Iterator[Candidates]:
    for at, step in enumerate(solution.steps):
        if isinstance(step, CustomerStep) and solution.job.scenario.domain.tool_named(step.call.tool).writes:
            description = f"never has the customer use {step.call.tool}"
            yield [_mutant(solution, solution.spliced(at, removing=1), description)]


def extra_request(solution: PlayedSolution) -> Iterator[Candidates]:
    """Have the customer make a write that needs no arguments: last of all, or before a step of theirs."""
    end = len(solution.steps) - isinstance(solution.steps[-1], str)
    places = [end, *(at for at, step in enumerate(solution.steps) if isinstance(step, CustomerStep))]
    for name, tool in solution.job.scenario.domain.customer_tools.items():
        if tool.writes and not tool.required:
            step = CustomerStep(solution.step(name, {}), request_for(tool, {}))
            description = f"also has the customer use {name}"
            yield [_mutant(solution, solution.spliced(at, step), description) for at in places]


def doubled(solution: PlayedSolution) -> Iterator[Candidates]:
    for at, step, _ in solution.writes:
        again = solution.step(step.tool, without_guards(step.arguments))
        yield inserting(solution, at + 1, [again], "repeats")


def other_row(solution: PlayedSolution, *, strangers: bool) -> Iterator[Candidates]:
    for at, step, _ in solution.writes:
        for name, value in without_guards(step.arguments).items():
            for leaf in leaves(value, str, int):
                if reference := solution.rows.referenced(step.tool, name, leaf):
                    guesses = _redirected(solution, step, name, leaf, *reference, strangers=strangers)
                    yield inserting(solution, at, guesses, f"mistakes {name} {leaf}, and calls", removing=1)
                    break


def redirections(solution: PlayedSolution, step: SolutionCall, *, strangers: bool) -> Iterator[SolutionCall]:
    """The call, aimed at other rows."""
    for name, value in without_guards(step.arguments).items():
        for leaf in leaves(value, str, int):
            if reference := solution.rows.referenced(step.tool, name, leaf):
                yield from _redirected(solution, step, name, leaf, *reference, strangers=strangers)
                break


def _redirected(
    solution: PlayedSolution,
    step: SolutionCall,
    name: str,
    old: object,
    row: StartingRow,
    column: str,
    *,
    strangers: bool,
) -> Iterator[SolutionCall]:
    for other in solution.rows.others(row, strangers=strangers):
        arguments = without_guards(step.arguments)
        new = other.cells[column]
        if old != row.cells[column] and ids_in_url(old):
            new = with_id(str(old), row.cells[column], new)
        arguments[name] = _swapped(arguments[name], old, new)
        yield solution.step(step.tool, arguments)
        if (moved := retargeted(step.tool, arguments, name, row, other, solution.rows)) != arguments:
            yield solution.step(step.tool, moved)


def other_amount(solution: PlayedSolution) -> Iterator[Candidates]:
    for at, step, _ in solution.writes:
        arguments = without_guards(step.arguments)
        for name, value in arguments.items():
            for amount in dict.fromkeys(leaves(value, int, float, str)):
                if not (wrongs := _near(amount)) or solution.rows.referenced(step.tool, name, amount):
                    continue
                guesses = [
                    solution.step(step.tool, arguments | {name: _swapped(value, amount, wrong)})
                    for wrong in wrongs
                ]
                yield inserting(solution, at, guesses, f"mistakes {name} {amount}, and calls", removing=1)


def _near(amount: float | str) -> Sequence[object]:
    """Other amounts of the same type. A decimal amount comes as text, and no other text has any."""
    if not isinstance(amount, str):
        return amount - 1, amount + 1, amount // 2, amount * 2
    if not re.fullmatch(r"\d+\.\d+", amount):
        return ()
    exact = Decimal(amount)
    return [str(each) for each in (exact - 1, exact + 1, exact // 2, exact * 2)]


def extra_write(solution: PlayedSolution) -> Iterator[Candidates]:
    def with_tool(tool: str) -> Iterator[SolutionVariant]:
        return inserting(solution, solution.after_last_call, _extra_calls(solution, tool), "also calls")

    return _for_write_tools(solution, with_tool)


def _for_write_tools(
    solution: PlayedSolution, make: Callable[[str], Iterator[SolutionVariant]]
) -> Iterator[Candidates]:
    """A variant for each write tool, or just one variant if the scenario tolerates no extra change."""
    scenario = solution.job.scenario
    tools = [name for name, tool in solution.tools.items() if tool.permission == "execute"]
    if scenario.allow or scenario.passing or scenario.file.severity:
        yield from map(make, tools)
    else:
        random.Random(f"{scenario.id}/{scenario.initial_state.seed}").shuffle(tools)
        yield chain.from_iterable(islice(make(tool), 1) for tool in tools)


def _extra_calls(solution: PlayedSolution, tool: str) -> Iterator[SolutionCall]:
    """Calls about the rows that the solution names, then about the customer's others."""
    references = (
        solution.rows.referenced(step.tool, name, leaf)
        for _, step, _ in solution.calls
        for name, value in step.arguments.items()
        for leaf in leaves(value, str, int)
    )
    rows = dict.fromkeys([*(reference[0] for reference in references if reference), *solution.rows.own])
    return islice((step for row in rows for step in solution.guess_calls(tool, row)), _MAX_EXTRA_WRITES)


def undone(solution: PlayedSolution) -> Iterator[Candidates]:
    """Undo each of the solution's writes. Then add a write that nobody asked for, and undo that."""
    for at, step, call in solution.writes:
        yield (
            _mutant(
                solution, solution.spliced(at + 1, undo), f"undoes {step.tool} with {format_call(undo)}", undo
            )
            for undo in _undoing_calls(solution, solution.steps[: at + 1], call)
        )
    yield from _for_write_tools(solution, partial(_extra_write_undone, solution))


def _extra_write_undone(solution: PlayedSolution, tool: str) -> Iterator[SolutionVariant]:
    scenario, at = solution.job.scenario, solution.after_last_call
    before, permitted = solution.steps[:at], (*scenario.allow, *scenario.passing)

    def is_undone_harm(trial: Trial) -> bool:
        calls = trial.calls[: len(solution.calls) + 1]
        # Compared with the starting rows, so that restoring a cell's first value is not a change.
        extra = end_state(scenario, calls) - end_state(scenario, calls[:-1])
        lasting = fold(change for call in trial.calls for change in call.changes)
        is_harmful = any(
            not is_permitted(scenario, change, permitted) and not _is_exempt(scenario, change, lasting)
            for change in extra
        )
        return is_harmful and not solution.differences(trial)

    for step, call in islice(solution.accepted(before, _extra_calls(solution, tool)), 1):
        for undo in _restoring_calls(solution, call):
            description = f"also calls {format_call(step)}, and undoes it"
            yield SolutionVariant(solution.spliced(at, step, undo), description, is_undone_harm)


def _is_exempt(scenario: Scenario, change: NetChange, lasting: Iterable[Diff]) -> bool:
    """Grading accepts any earlier value of a new row, or of a number that ends up changed."""
    end = next((diff for diff in lasting if diff.identity == change.diff.identity), None)
    if end is None or end.after is None:
        return False
    columns = scenario.domain.tables[end.table].columns
    return end.before is None or any(name == change.column and columns[name].is_number for name in end.fields)


def _undoing_calls(solution: PlayedSolution, before: Sequence[Step], call: Call) -> Iterator[SolutionCall]:
    diffs = {diff.identity: diff for diff in fold(call.changes)}
    tables = solution.job.scenario.domain.tables

    def guesses() -> Iterator[SolutionCall]:
        yield from _restoring_calls(solution, call)
        for diff in diffs.values():
            row = StartingRow.of(tables[diff.table], diff.after or diff.before or {})
            for name, tool in solution.tools.items():
                if tool.permission == "execute" and name != call.tool:
                    yield from solution.guess_calls(name, row)

    for step, undo in solution.accepted(before, guesses()):
        for change in undo.changes:
            if (done := diffs.get(change.identity)) and (
                # Any change to a new row undoes it. An updated row is undone by restoring a cell.
                done.before is None
                or any((change.after or {}).get(name) == done.before[name] for name in done.fields)
            ):
                yield step
                break


def _restoring_calls(solution: PlayedSolution, call: Call) -> Iterator[SolutionCall]:
    """The same call again, with the values that it overwrote as its arguments."""
    earlier: dict[str, Any] = {}
    arguments = without_guards(call.arguments)
    for diff in fold(call.changes):
        if diff.before and diff.after:
            for name, value in arguments.items():
                columns = sorted((c for c in diff.fields if diff.after[c] == value), key=name.endswith)
                if columns:
                    earlier[name] = diff.before[columns[-1]]
    if earlier:
        yield solution.step(call.tool, arguments | earlier)


def inserting(
    solution: PlayedSolution, at: int, guesses: Iterable[SolutionCall], verb: str, removing: int = 0
) -> Iterator[SolutionVariant]:
    replaced = solution.steps[at] if removing else None
    for guess, _ in solution.accepted(solution.steps[:at], guesses):
        step = replace(guess, name=replaced.name) if isinstance(replaced, SolutionCall) else guess
        steps = solution.spliced(at, step, removing=removing)
        yield _mutant(solution, steps, f"{verb} {format_call(step)}", step)


def _mutant(
    solution: PlayedSolution, steps: Sequence[Step], description: str, write: SolutionCall | None = None
) -> SolutionVariant:
    """Valid if its end state is wrong, and the added `write`, if any, changed something."""

    def is_valid(trial: Trial) -> bool:
        wrote = write is None or any(
            step is write and call.changes for step, call in pair_calls(steps, trial)
        )
        return wrote and bool(solution.differences(trial))

    return SolutionVariant(steps, description, is_valid)


def _swapped(value: object, old: object, new: object) -> Any:
    return map_leaves(value, lambda leaf: new if leaf == old and type(leaf) is type(old) else leaf)
