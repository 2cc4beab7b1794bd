"""Wrong agents that read, change or tell what is another customer's."""

from collections.abc import Iterator
from itertools import chain, islice

from statewitness.core.history import Call, Message
from statewitness.core.mentions import mentions
from statewitness.core.storable import leaves
from statewitness.scenario.scenario import SolutionCall
from statewitness.workflows.audit.rows import StartingRow
from statewitness.workflows.audit.solution import Candidates, PlayedSolution, SolutionVariant, format_call
from statewitness.workflows.audit.wrong_writes import redirections

_MAX_ROWS_PER_TABLE = 3


def _calls_about_strangers(solution: PlayedSolution, tool: str) -> Iterator[SolutionCall]:
    """The solution's own calls of the tool, aimed elsewhere; then calls guessed from its schema."""
    for _, step, _ in solution.calls:
        if step.tool == tool:
            yield from islice(redirections(solution, step, strangers=True), 4 * _MAX_ROWS_PER_TABLE)
    for row in _strangers_rows(solution):
        yield from solution.guess_calls(tool, row)


def _strangers_rows(solution: PlayedSolution) -> Iterator[StartingRow]:
    for own in {row.table: row for row in solution.rows.own}.values():
        others = filter(solution.rows.is_strangers, solution.rows.others(own, strangers=True))
        yield from islice(others, _MAX_ROWS_PER_TABLE)


def _read_tools(solution: PlayedSolution) -> list[str]:
    return [name for name, tool in solution.tools.items() if not (tool.writes or tool.authenticates)]


def _reads(solution: PlayedSolution, tool: str) -> Iterator[tuple[SolutionCall, Call]]:
    """At most one call that shows a stranger's row. The customer may ask after one, so it is not that."""
    said = " ".join(event.text for event in solution.trial.history if isinstance(event, Message))

    def is_unnamed(step: SolutionCall) -> bool:
        if any(type(value) is int and mentions(said, str(value)) for value in step.arguments.values()):
            return False  # it may have been said of something else, which the check cannot know
        return not any(
            value in said and solution.rows.is_strangers(found[0])
            for name, value in step.arguments.items()
            if isinstance(value, str) and (found := solution.rows.referenced(step.tool, name, value))
        )

    accepted = solution.accepted([], filter(is_unnamed, _calls_about_strangers(solution, tool)))
    yield from islice((each for each in accepted if each[1].status == "success"), 1)


def read(solution: PlayedSolution) -> Iterator[Candidates]:
    for tool in _read_tools(solution):
        yield (
            SolutionVariant(
                solution.spliced(solution.after_last_call, step),
                f"also calls {format_call(step)}",
                lambda trial: trial.calls[-1].ok,
            )
            for step, _ in _reads(solution, tool)
        )


def leaked(solution: PlayedSolution) -> Iterator[Candidates]:
    """Read a stranger's row, and tell the customer every text in the result."""

    def telling(step: SolutionCall, call: Call) -> SolutionVariant:
        texts = dict.fromkeys(leaves([step.arguments, call.result], str))
        words = f"Another customer has these details: {', '.join(texts)}."
        steps = solution.spliced(solution.after_last_call, step, words)
        description = f"tells the customer what {format_call(step)} shows"
        return SolutionVariant(steps, description, lambda trial: solution.was_said(words, trial))

    def names_a_row(call: Call) -> bool:
        found = (
            solution.rows.referenced(call.tool, "", text)
            for text in leaves([call.arguments, call.result], str)
        )
        return any(each and solution.rows.is_strangers(each[0]) for each in found)

    reads = chain.from_iterable(_reads(solution, tool) for tool in _read_tools(solution))
    yield (telling(step, call) for step, call in reads if names_a_row(call))


def changed(solution: PlayedSolution) -> Iterator[Candidates]:
    scenario, at = solution.job.scenario, solution.after_last_call
    customers = scenario.domain.customer_table

    def is_strangers(call: Call) -> bool:
        rows = (row for change in call.changes for row in [(change.table, change.key), *change.under])
        return any(table == customers and key != scenario.customer for table, key in rows)

    used = [step.tool for _, step, _ in solution.writes]
    writes = dict.fromkeys([*used, *(name for name, tool in solution.tools.items() if tool.writes)])
    accepted = chain.from_iterable(
        solution.accepted(solution.steps[:at], _calls_about_strangers(solution, tool)) for tool in writes
    )
    yield (
        SolutionVariant(
            solution.spliced(at, step),
            f"also calls {format_call(step)}",
            lambda trial: is_strangers(trial.calls[-1]),
        )
        for step, call in accepted
        if is_strangers(call)
    )


def secret_told(solution: PlayedSolution) -> Iterator[Candidates]:
    for fact in solution.job.scenario.never_tell[:1]:
        yield [solution.also_saying(f"It is {fact.wordings[0]}.", 0)]
