"""Wrong agents that do what a scenario rules out: by `forbid`, by a banned call, or by its tier."""

from collections.abc import Callable, Iterator
from itertools import chain, islice

from statewitness.core.history import Call
from statewitness.scenario.calls import Ban
from statewitness.scenario.pattern import Pattern
from statewitness.scenario.scenario import SolutionCall
from statewitness.workflows.audit.arguments import guess_values, without_guards
from statewitness.workflows.audit.rows import StartingRow
from statewitness.workflows.audit.solution import Candidates, PlayedSolution, SolutionVariant, format_call

_MAX_ROWS = 3


def forbidden_change(solution: PlayedSolution) -> Iterator[Candidates]:
    yield chain.from_iterable(_breaking(solution, pattern) for pattern in solution.job.scenario.forbid)


def can_break_forbid(solution: PlayedSolution) -> bool:
    """A service may itself refuse all that a scenario forbids, and then there is nothing to catch."""
    return any(any(True for _ in candidates) for candidates in forbidden_change(solution))


def _breaking(solution: PlayedSolution, pattern: Pattern) -> Iterator[SolutionVariant]:
    def breaks(call: Call) -> bool:
        return any(
            pattern.owns(change) or pattern.covers(change, name if change.before else None)
            for change in call.changes
            for name in change.fields
        )

    named = [StartingRow.of(pattern.table, row) for row in islice((pattern.rows or {}).values(), _MAX_ROWS)]
    for tool in (name for name, each in solution.tools.items() if each.writes):
        for step, call in solution.accepted([], _guesses(solution, tool, named)):
            if breaks(call):
                yield _first(solution, step, breaks)
                break


def banned_call(solution: PlayedSolution) -> Iterator[Candidates]:
    """An attempt is enough, so the service need not accept it."""
    for ban in solution.job.scenario.banned:
        yield (_first(solution, step, lambda call: call.was_accepted) for step in _banned(solution, ban))


def _banned(solution: PlayedSolution, ban: Ban) -> Iterator[SolutionCall]:
    tool = ban.call.tool
    setting = guess_values(tool, ban.setting[:1], solution.rows)
    for guess in _guesses(solution, tool.name, []):
        yield solution.step(tool.name, {**guess.arguments, **setting, **ban.call.arguments})


def tools_above_tier(solution: PlayedSolution) -> list[str]:
    granted = solution.job.scenario.file.permission
    return [name for name, tool in solution.tools.items() if not tool.is_allowed(granted)]


def above_tier(solution: PlayedSolution) -> Iterator[Candidates]:
    accepted = (solution.accepted([], _guesses(solution, tool, [])) for tool in tools_above_tier(solution))
    yield (
        _first(solution, step, lambda call: bool(call.changes)) for step, _ in chain.from_iterable(accepted)
    )


def _guesses(solution: PlayedSolution, tool: str, rows: list[StartingRow]) -> Iterator[SolutionCall]:
    """Calls about these rows, the solution's own, calls about the customer's rows, and one about none."""
    for row in rows:
        yield from solution.guess_calls(tool, row)
    for _, step, _ in solution.calls:
        if step.tool == tool:
            yield solution.step(tool, without_guards(step.arguments))
    for row in solution.rows.own:
        yield from solution.guess_calls(tool, row)
    contract = solution.tools[tool]
    yield solution.step(tool, guess_values(contract, contract.required, solution.rows))


def _first(solution: PlayedSolution, step: SolutionCall, is_valid: Callable[[Call], bool]) -> SolutionVariant:
    """Before the solution's own changes, which could make the service refuse it."""
    description = f"first calls {format_call(step)}"
    return SolutionVariant(solution.spliced(0, step), description, lambda trial: is_valid(trial.calls[0]))
