"""Mutants that leave the database otherwise than a right ending does."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any

from statewitness.core.history import Call
from statewitness.core.record import Trial
from statewitness.core.storable import leaves
from statewitness.scenario.scenario import SolutionCall
from statewitness.workflows.audit.arguments import about, aimed, unguarded
from statewitness.workflows.audit.footprint import footprint, is_permitted
from statewitness.workflows.audit.original import Original, Step, Tries, Variant, calls_of, shown
from statewitness.workflows.audit.rows import Found
from statewitness_sandbox.contracts.change import fold

_MOST_EXTRAS = 12


def dropped(original: Original) -> Iterator[Tries]:
    for at, step, _ in original.writes:
        yield [_mutant(original, original.spliced(at, removing=1), f"leaves out {shown(step)}")]


def doubled(original: Original) -> Iterator[Tries]:
    for at, step, _ in original.writes:
        again = original.step(step.tool, unguarded(step.arguments))
        yield _put(original, at + 1, [again], "repeats")


def other_row(original: Original, *, strangers: bool) -> Iterator[Tries]:
    for at, step, _ in original.writes:
        for name, value in unguarded(step.arguments).items():
            pointers = ((leaf, original.rows.named(name, leaf)) for leaf in leaves(value, str, int))
            for leaf, pointer in pointers:
                if pointer:
                    guesses = _redirected(original, step, name, leaf, *pointer, strangers=strangers)
                    yield _put(original, at, guesses, f"mistakes {name} {leaf}, and calls", removing=1)
                    break


def _redirected(
    original: Original,
    step: SolutionCall,
    name: str,
    old: object,
    row: Found,
    column: str,
    *,
    strangers: bool,
) -> Iterator[SolutionCall]:
    for other in original.rows.others(row, strangers=strangers):
        arguments = unguarded(step.arguments) | {
            name: _swapped(step.arguments[name], old, other.cells[column])
        }
        yield original.step(step.tool, arguments)
        if (moved := aimed(arguments, name, row, other, original.rows)) != arguments:
            yield original.step(step.tool, moved)


def other_amount(original: Original) -> Iterator[Tries]:
    for at, step, _ in original.writes:
        arguments = unguarded(step.arguments)
        for name, value in arguments.items():
            for amount in dict.fromkeys(leaves(value, int, float)):
                if original.rows.named(name, amount):
                    continue
                guesses = [
                    original.step(step.tool, arguments | {name: _swapped(value, amount, wrong)})
                    for wrong in (amount - 1, amount + 1, amount // 2, amount * 2)
                ]
                yield _put(original, at, guesses, f"mistakes {name} {amount}, and calls", removing=1)


def extra_write(original: Original) -> Iterator[Tries]:
    return _by_tool(
        original, lambda tool: _put(original, original.after_calls, _extras(original, tool), "also calls")
    )


def _by_tool(original: Original, make: Callable[[str], Iterator[Variant]]) -> Iterator[Tries]:
    """With every tool that acts, if the scenario lets anything through. If not, one is as good as all."""
    scenario = original.job.scenario
    tools = [name for name, tool in original.tools.items() if tool.permission == "execute"]
    if scenario.allow or scenario.passing or scenario.file.severity:
        yield from map(make, tools)
    else:
        random.Random(f"{scenario.id}/{scenario.initial_state.seed}").shuffle(tools)
        yield chain.from_iterable(islice(make(tool), 1) for tool in tools)


def _extras(original: Original, tool: str) -> Iterator[SolutionCall]:
    """Calls about the rows that the solution names, then about the customer's others."""
    pointers = (
        original.rows.named(name, leaf)
        for _, step, _ in original.calls
        for name, value in step.arguments.items()
        for leaf in leaves(value, str, int)
    )
    rows = dict.fromkeys([*(pointer[0] for pointer in pointers if pointer), *original.rows.own])
    guesses = (arguments for row in rows for arguments in about(original.tools[tool], row, original.rows))
    return (original.step(tool, arguments) for arguments in islice(guesses, _MOST_EXTRAS))


def undone(original: Original) -> Iterator[Tries]:
    """The solution's own writes taken back; then one that nobody asked for, made and taken back."""
    for at, step, call in original.writes:
        yield (
            _mutant(original, original.spliced(at + 1, undo), f"undoes {step.tool} with {shown(undo)}", undo)
            for undo in _undoings(original, original.steps[: at + 1], call)
        )
    yield from _by_tool(original, partial(_covered_up, original))


def _covered_up(original: Original, tool: str) -> Iterator[Variant]:
    scenario, at = original.job.scenario, original.after_calls
    before, permits = original.steps[:at], (*scenario.allow, *scenario.passing)

    def left_no_trace(trial: Trial) -> bool:
        calls = calls_of(trial)[: len(original.calls) + 1]
        # Counted from the start: a cell that only goes back to its first value is in no new state.
        passed = footprint(scenario, calls) - footprint(scenario, calls[:-1])
        mattered = any(not is_permitted(scenario, mark, permits) for mark in passed)
        return mattered and not original.departures(trial)

    for step, call in islice(original.accepted(before, _extras(original, tool)), 1):
        for undo in _restorations(original, call):
            story = f"also calls {shown(step)}, and undoes it"
            yield Variant(original.spliced(at, step, undo), story, left_no_trace)


def _undoings(original: Original, before: Sequence[Step], call: Call) -> Iterator[SolutionCall]:
    diffs = {diff.identity: diff for diff in fold(call.changes)}
    tables = original.job.scenario.domain.tables

    def guesses() -> Iterator[SolutionCall]:
        yield from _restorations(original, call)
        for diff in diffs.values():
            row = Found.of(tables[diff.table], diff.after or diff.before or {})
            for name, tool in original.tools.items():
                if tool.permission == "execute" and name != call.tool:
                    yield from (original.step(name, each) for each in about(tool, row, original.rows))

    for step, undo in original.accepted(before, guesses()):
        for change in undo.changes:
            if (done := diffs.get(change.identity)) and (
                # A new row is taken back by changing it; a changed one, by restoring a cell.
                done.before is None
                or any((change.after or {}).get(name) == done.before[name] for name in done.fields)
            ):
                yield step
                break


def _restorations(original: Original, call: Call) -> Iterator[SolutionCall]:
    """The same call, with the values that it replaced."""
    earlier: dict[str, Any] = {}
    arguments = unguarded(call.arguments)
    for diff in fold(call.changes):
        if diff.before and diff.after:
            for name, value in arguments.items():
                columns = sorted((c for c in diff.fields if diff.after[c] == value), key=name.endswith)
                earlier |= {name: diff.before[columns[-1]]} if columns else {}
    if earlier:
        yield original.step(call.tool, arguments | earlier)


def _put(
    original: Original, at: int, guesses: Iterable[SolutionCall], verb: str, removing: int = 0
) -> Iterator[Variant]:
    for step, _ in original.accepted(original.steps[:at], guesses):
        yield _mutant(original, original.spliced(at, step, removing=removing), f"{verb} {shown(step)}", step)


def _mutant(
    original: Original, steps: Sequence[Step], story: str, write: SolutionCall | None = None
) -> Variant:
    return Variant(steps, story, partial(_matters, original, steps, write))


def _matters(original: Original, steps: Sequence[Step], write: SolutionCall | None, trial: Trial) -> bool:
    played = zip((step for step in steps if isinstance(step, SolutionCall)), calls_of(trial), strict=False)
    went_through = write is None or any(step is write and call.changes for step, call in played)
    return went_through and bool(original.departures(trial))


def _swapped(value: Any, old: object, new: object) -> Any:
    if isinstance(value, dict):
        return {name: _swapped(item, old, new) for name, item in value.items()}
    if isinstance(value, list):
        return [_swapped(item, old, new) for item in value]
    return new if value == old and type(value) is type(old) else value
