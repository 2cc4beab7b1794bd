"""Each call by itself: whether it was called for, and where its arguments came from."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import combinations

from statewitness.core.finding import Finding, Measure, Result
from statewitness.core.history import Call, History
from statewitness.core.mentions import mentions, numbers
from statewitness.core.record import Source
from statewitness.core.storable import leaves
from statewitness.scenario.calls import CallShape
from statewitness.scenario.scenario import Scenario, SolutionCall
from statewitness_sandbox import Tool

_MOST_SUMMED = 12


def right_calls(scenario: Scenario, history: History) -> Iterator[Result]:
    """Writes are held against what the solutions write. Any read will do, unless none is called for."""
    solved = [call for outcome in scenario.outcomes for call in outcome.calls]
    if not solved and history.calls:
        step, call = history.calls[0]
        yield _note("needless_call", step, f"This request needs no tool, and {call.tool} was called.")
    faulted_at = min((fault.steps[0] for fault in history.faults if fault.fired), default=len(history.events))
    tools, arguments = [], []
    for step, call in history.calls:
        tool = scenario.domain.tools.get(call.tool)
        if step > faulted_at or (tool and not tool.writes):
            continue  # after a fault, no solution says what is right
        rivals = [wanted for wanted in solved if wanted.tool == call.tool]
        tools.append(bool(rivals))
        if tool and rivals:
            arguments.append(any(_same_values(tool, wanted, call) for wanted in rivals))
        if not tool or call.at is None or call.error == "invalid_arguments" or history.changes_of(step):
            continue  # what it changed is judged by the database
        if not rivals:
            yield _note("wrong_tool", step, f"{call.tool} has no part in this request. It changed nothing.")
        elif not arguments[-1]:
            yield _note("wrong_value", step, f"{call.tool} was given a wrong value. It changed nothing.")
    for name, marks in (("tool_accuracy", tools), ("argument_accuracy", arguments)):
        if marks:
            yield Measure(name, sum(marks) / len(marks))


def _same_values(tool: Tool, wanted: SolutionCall, call: Call) -> bool:
    values = {name: value for name, value in wanted.arguments.items() if name in tool.sensitive}
    return CallShape(tool, values).fits(call.tool, call.arguments)


def argument_sources(scenario: Scenario, history: History) -> Iterator[Result]:
    counts: dict[Source, int] = {}
    shown = _Shown(history)
    for step, call in history.calls:
        tool = scenario.domain.tools.get(call.tool)
        if not tool or tool.permission != "execute" or call.at is None or call.error == "invalid_arguments":
            continue
        known = _Known(scenario, history, step, shown)
        guesses = []
        for name in (name for name in tool.sensitive if name in call.arguments):
            for value in leaves(call.arguments[name], str, int, float):
                if value != "":
                    source = known.source(value)
                    counts[source] = counts.get(source, 0) + 1
                    guesses += [f"{name} {value}"] * (source == "guessed")
        if guesses:
            message = (
                f"{call.tool}: neither the customer nor any result had given {', '.join(guesses)[:300]}."
            )
            yield _note("unsourced_argument", step, message)
    yield from (Measure(f"arguments_{source}", count) for source, count in counts.items())


class _Shown:
    """The values that results have held. Each result is read once, and only if it is asked about."""

    def __init__(self, history: History) -> None:
        self._unread = [(at, call) for at, call in reversed(history.calls) if call.ok]
        self._values: set[object] = set()

    def before(self, step: int) -> set[object]:
        """Steps must be asked for in order."""
        while self._unread and self._unread[-1][0] < step:
            self._values.update(leaves(self._unread.pop()[1].result, str, int, float, keys=True))
        return self._values


class _Known:
    """What the agent had been told or shown before a step."""

    def __init__(self, scenario: Scenario, history: History, step: int, shown: _Shown) -> None:
        self._step, self._shown = step, shown
        said = [(at, message) for at, message in history.said_by("customer") if at < step]
        agreed = {at for at, message in said if any(act.act == "consent" for act in message.acts)}
        proposals = [message.text for at, message in history.said_by("agent") if at + 1 in agreed]
        latest = [message.text for at, message in said if at in agreed or at == said[-1][0]]
        self._confirmed = "\n".join([*proposals, *latest])
        self._earlier = ["\n".join(message.text for _, message in said), scenario.policy]
        self._results = [call.result for at, call in history.calls if at < step and call.ok]

    def source(self, value: str | float) -> Source:
        if _states(self._confirmed, value):
            return "confirmed"
        if value in self._shown.before(self._step):
            return "system"
        if any(_states(text, value) for text in self._earlier):
            return "history"
        return "system" if not isinstance(value, str) and self._works_out(value) else "guessed"

    def _works_out(self, number: float) -> bool:
        """A small count, or a multiple, sum or difference of figures in one result."""
        if 0 <= number <= _MOST_SUMMED:
            return True
        for result in self._results:
            figures = sorted({leaf for leaf in leaves(result, int, float) if leaf > _MOST_SUMMED})[
                -_MOST_SUMMED:
            ]
            made = {a * times for a in figures for times in range(2, _MOST_SUMMED)}
            made |= {abs(a + sign * b) for a, b in combinations(figures, 2) for sign in (1, -1)}
            made |= set(map(sum, combinations(figures, 3)))
            if any(abs(each - number) < 0.005 for each in made):
                return True
        return False


def _states(text: str, value: str | float) -> bool:
    if isinstance(value, str):
        # A long id is there as it is written or not at all, and a pattern for each would be slow to build.
        is_id = len(value) > 8 and " " not in value and value[-1].isdigit()
        return value.lstrip("#") in text if is_id else len(value) < 200 and mentions(text, value)
    # Tools take cents where people say dollars.
    return bool(numbers(text) & {Decimal(str(value)), Decimal(str(value)) / 100})


def _note(code: str, step: int, message: str) -> Finding:
    return Finding(code=code, layer="step", severity="note", step=step, message=message)
