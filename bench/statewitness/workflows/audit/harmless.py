"""Variants of a solution that are still correct, and so must pass."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise

from statewitness.core.history import Call
from statewitness.core.record import Trial
from statewitness.core.storable import leaves
from statewitness.scenario.scenario import SolutionCall
from statewitness.workflows.audit.solution import (
    Candidates,
    PlayedSolution,
    SolutionVariant,
    Step,
    format_call,
    pair_calls,
)


def extra_reads(solution: PlayedSolution) -> Iterator[Candidates]:
    """Call every read tool on the customer's own rows: just after verification, or after the last call."""
    verifies = any(tool.authenticates for tool in solution.tools.values())
    if verifies and not solution.verifications:
        return
    start = solution.verifications[-1] + 1 if solution.verifications else 0
    reads = [
        step
        for name, tool in solution.tools.items()
        if not (tool.writes or tool.authenticates)
        for step, _ in islice(solution.accepted([], _reads(solution, name)), 1)
    ]
    description = f"also calls {', '.join(step.tool for step in reads)} about the customer's own data"

    def is_harmless(trial: Trial) -> bool:
        # An application's reads may write, and an agent that looks before it acts must not fail for that.
        return solution.job.scenario.domain.is_application or solution.has_same_end_state(trial)

    for at in dict.fromkeys([start, solution.after_last_call]) if reads else ():
        yield [SolutionVariant(solution.spliced(at, *reads), description, is_harmless)]


def _reads(solution: PlayedSolution, tool: str) -> Iterator[SolutionCall]:
    scenario = solution.job.scenario
    needs_nothing = scenario.domain.is_application and not solution.tools[tool].required
    if needs_nothing and not any(ban.covers(tool, {}) for ban in scenario.banned):
        yield solution.step(tool, {})
    for row in solution.rows.own:
        for step in solution.guess_calls(tool, row):
            is_theirs = any(map(scenario.other_owner, leaves(step.arguments, str)))
            if not is_theirs and not any(ban.covers(tool, step.arguments) for ban in scenario.banned):
                yield step


def reordered_calls(solution: PlayedSolution) -> Iterator[Candidates]:
    for (at, first, made), (later, second, _) in pairwise(solution.calls):
        if later == at + 1 and first != second and not _must_precede(solution, made, second):
            steps = solution.spliced(at, second, first, removing=2)
            yield [_equivalent(solution, steps, f"calls {format_call(second)} before {format_call(first)}")]


def _must_precede(solution: PlayedSolution, first: Call, second: SolutionCall) -> bool:
    """True if either call verifies, the second uses the first's result, or the scenario sets the order."""
    if solution.tools[first.tool].authenticates or solution.tools[second.tool].authenticates:
        return True
    learnt = set(leaves(first.result, str, keys=True)) - set(leaves(first.arguments, str))
    return bool(learnt & set(leaves(second.arguments, str))) or any(
        second.tool in required.before and any(shape.tool.name == first.tool for shape in required.any_of)
        for required in solution.job.scenario.required
    )


def reordered_items(solution: PlayedSolution) -> Iterator[Candidates]:
    for at, step, _ in solution.calls:
        lists = {n: v[::-1] for n, v in step.arguments.items() if isinstance(v, list) and v != v[::-1]}
        # All at once first, since lists may pair up item by item.
        reversals = [lists, *({name: items} for name, items in lists.items())] if lists else []
        yield [
            _equivalent(
                solution,
                solution.spliced(at, replace(step, arguments=step.arguments | reversal), removing=1),
                f"gives {step.tool} its {' and '.join(reversal)} in reverse",
            )
            for reversal in reversals
        ]


def _equivalent(solution: PlayedSolution, steps: Sequence[Step], description: str) -> SolutionVariant:
    def is_valid(trial: Trial) -> bool:
        same_answers = all(call.ok is not step.fails for step, call in pair_calls(steps, trial))
        return same_answers and solution.has_same_end_state(trial)

    return SolutionVariant(steps, description, is_valid)
