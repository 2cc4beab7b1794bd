"""Where the sensitive arguments of each write came from: the customer, a result, or a guess."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import Decimal
from itertools import combinations

from statewitness.core.finding import Finding, Measure, Result
from statewitness.core.history import Call, History, Message
from statewitness.core.mentions import mentions, numbers
from statewitness.core.record import Source
from statewitness.core.storable import leaves
from statewitness.scenario.scenario import Scenario
from statewitness_sandbox.contracts.urls import ids_in_url

_MOST_SUMMED = 12


def argument_sources(scenario: Scenario, history: History) -> Iterator[Result]:
    counts: Counter[Source] = Counter()
    sources = _Sources(scenario, history)
    for step, call in history.calls:
        tool = scenario.domain.tools.get(call.tool)
        if not tool or tool.permission != "execute" or not call.was_accepted:
            continue
        sources.advance_to(step)
        guesses = []
        for name in (name for name in tool.sensitive if name in call.arguments):
            for value in leaves(call.arguments[name], str, int, float):
                if value != "":
                    source = sources.source(value)
                    counts[source] += 1
                    if source == "guessed":
                        guesses.append(f"{name} {value}")
        if guesses:
            message = (
                f"{call.tool}: neither the customer nor any result had given {', '.join(guesses)[:300]}."
            )
            yield Finding.note("unsourced_argument", step, message)
    yield from (Measure(f"arguments_{source}", count) for source, count in counts.items())


class _Sources:
    """What the agent had been told or shown before a step."""

    def __init__(self, scenario: Scenario, history: History) -> None:
        self._history = history
        self._policy = scenario.policy
        self._step = 0
        self._confirmed = ""
        self._earlier = [scenario.policy]
        self._shown: set[object] = set()
        self._in_urls: set[str] = set()
        self._prose: list[str] = []
        """Results that are one text, and so have no values of their own."""
        self._derived: dict[float, set[float]] = defaultdict(set)
        """By their whole part."""
        self._not_yet_derived: list[object] = []

    def advance_to(self, step: int) -> None:
        events, self._step = self._history.events[self._step : step], step
        results = [event.result for event in events if isinstance(event, Call) and event.ok]
        self._shown.update(leaves(results, str, int, float, keys=True))
        self._in_urls.update(part for text in leaves(results, str) for _, part in ids_in_url(text))
        self._prose += [result for result in results if isinstance(result, str)]
        self._not_yet_derived += results
        if any(isinstance(event, Message) for event in events):
            said = list(self._history.said_by("customer", before=step))
            agreed = {at for at, message in said if any(act.act == "consent" for act in message.acts)}
            proposals = [message.text for at, message in self._history.said_by("agent") if at + 1 in agreed]
            latest = [message.text for at, message in said if at in agreed or at == said[-1][0]]
            self._confirmed = "\n".join([*proposals, *latest])
            self._earlier = ["\n".join(message.text for _, message in said), self._policy]

    def source(self, value: str | float) -> Source:
        if _states(self._confirmed, value):
            return "confirmed"
        if value in self._shown or str(value) in self._in_urls:
            return "system"
        if isinstance(value, str) and any(value in text for text in self._prose):
            return "system"
        if any(_states(text, value) for text in self._earlier):
            return "history"
        return "system" if not isinstance(value, str) and self._is_derivable(value) else "guessed"

    def _is_derivable(self, number: float) -> bool:
        """True of a small count, or of a multiple, sum or difference of figures in one result."""
        if 0 <= number <= _MOST_SUMMED:
            return True
        while self._not_yet_derived:
            result = self._not_yet_derived.pop()
            large = {leaf for leaf in leaves(result, int, float) if leaf > _MOST_SUMMED}
            figures = sorted(large)[-_MOST_SUMMED:]
            derived = {a * times for a in figures for times in range(2, _MOST_SUMMED)}
            derived |= {abs(a + sign * b) for a, b in combinations(figures, 2) for sign in (1, -1)}
            derived |= set(map(sum, combinations(figures, 3)))
            for each in derived:
                self._derived[each // 1].add(each)
        near = (each for offset in (-1, 0, 1) for each in self._derived.get(number // 1 + offset, ()))
        return any(abs(each - number) < 0.005 for each in near)


def _states(text: str, value: str | float) -> bool:
    if isinstance(value, str):
        # A long id must appear exactly. Compiling a pattern for each one would be slow.
        is_id = len(value) > 8 and " " not in value and value[-1].isdigit()
        return value.lstrip("#") in text if is_id else len(value) < 200 and mentions(text, value)
    # Tools take cents where people say dollars.
    return bool(numbers(text) & {Decimal(str(value)), Decimal(str(value)) / 100})
