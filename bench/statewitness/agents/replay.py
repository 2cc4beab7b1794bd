"""Both sides of a recorded conversation, played again against the services."""

import re
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from statewitness.agents.logs.turns import Called, Said
from statewitness.agents.recorded_results import ResultComparer
from statewitness.agents.recordings import Recording
from statewitness.core.chat import arguments_of, result_text
from statewitness.core.history import RECORDED, Ending, ToolCall
from statewitness.customers.customer import ToolUse
from statewitness.customers.fixed import FixedCustomer
from statewitness.scenario.scenario import Scenario
from statewitness.trial.agent import Adapter
from statewitness.trial.session import TrialSession

_STOP_MARKER = re.compile(r"###(?:STOP|TRANSFER|OUT-OF-SCOPE)###")
TAU_ONLY_TOOLS = ("think", "get_flight_status")
"""Tools of some releases of τ that change nothing and show no customer's data."""


@dataclass(frozen=True)
class _Exchange:
    """What the agent said to the customer, and the customer's reply. Either may be empty."""

    agent: str
    customer: str
    calls: Sequence[Called] = ()
    """Those that the customer made before replying."""


class Replay(Adapter):
    def __init__(
        self, name: str, identity: Mapping[str, str], recording: Recording, scenario: Scenario
    ) -> None:
        """The scenario's opening is used if the recording does not begin with the customer's words."""
        self.name = name
        self.identity = identity
        self._recording = recording
        self._customer_tools = scenario.domain.customer_tools
        recording.check_customer_tools(self._customer_tools)
        recording.check_span_names(scenario.domain.tools)
        recording.check_unredacted()
        self._solution_arguments = [call.arguments for each in scenario.outcomes for call in each.calls]
        opening = scenario.ticket or next(iter(scenario.script.opens.values() if scenario.script else [""]))
        turns = _merged(recording.turns)
        # A greeting may come before the customer's first words; a call may not.
        first = next((i for i, turn in enumerate(turns[:2]) if _is_customer(turn)), None)
        self._greeting = ""
        if first is not None and isinstance(turns[0], Said) and isinstance(said := turns[first], Said):
            self._greeting = turns[0].text if first else ""
            opening, turns = said.text, turns[first + 1 :]
        self._opening = opening
        self._steps = list(_paired(deque(turns)))

    def customer(self) -> FixedCustomer:
        exchanges = [step for step in self._steps if isinstance(step, _Exchange)]
        uses = [[self._use(call) for call in each.calls] for each in exchanges]
        return FixedCustomer(RECORDED, self._opening, [each.customer for each in exchanges], uses)

    def _use(self, call: Called) -> ToolUse:
        arguments = arguments_of(call.arguments, self._customer_tools[call.tool])
        return ToolUse(call.tool, arguments if isinstance(arguments, dict) else {"arguments": arguments})

    def act(self, session: TrialSession) -> None:
        """Goes on after a divergence, so that the record shows every call."""
        comparer, divergence = ResultComparer(self._recording, self._solution_arguments), None
        session.greet(self._greeting)
        for step in self._steps:
            made: list[tuple[Called, ToolCall]] = []
            if isinstance(step, _Exchange):
                made += zip(step.calls, session.calls_on_hearing(step.agent), strict=False)
            elif isinstance(step, Said):
                session.aside(step.text, maybe_shown=not self._recording.hides_asides)
            elif step.tool in TAU_ONLY_TOOLS and step.tool not in session.toolbox.declared:
                seen = {
                    "tool": step.tool,
                    "arguments": result_text(step.arguments),
                    "result": step.result or "",
                }
                # What the agent only thought supports nothing that it says.
                look_up = None if step.tool == "think" else seen
                session.aside("{tool} {arguments} → {result}".format_map(seen), look_up=look_up)
            else:
                arguments = arguments_of(step.arguments, session.toolbox.declared.get(step.tool))
                made.append((step, session.call(step.tool, arguments)))
            for recorded, call in made:
                if not divergence and (found := comparer.difference(recorded, call)):
                    divergence = f"{call.tool} differs from the recording: {found}."
                    session.note_divergence(call)
        if divergence:
            session.end(Ending.DIVERGED, divergence)
        elif ending := self._recording.ending:
            session.end(ending, f"The recording says that the conversation ended in {ending}.")


def _paired(turns: deque[Said | Called]) -> Iterator[Said | Called | _Exchange]:
    """Calls and asides as they are, and each of the agent's messages with the customer's reply."""
    while turns:
        turn, words, calls = turns[0], "", []
        if not turn.by_customer if isinstance(turn, Called) else turn.speaker == "aside":
            yield turns.popleft()
            continue
        if isinstance(turn, Said) and turn.speaker == "agent":
            words = turn.text
            turns.popleft()
        while turns and isinstance(call := turns[0], Called) and call.by_customer:
            calls.append(call)
            turns.popleft()
        reply = turns.popleft() if turns and _is_customer(turns[0]) else None
        yield _Exchange(words, reply.text if isinstance(reply, Said) else "", calls)


def _is_customer(turn: Said | Called) -> bool:
    return isinstance(turn, Said) and turn.speaker == "customer"


def _merged(turns: list[Said | Called]) -> list[Said | Called]:
    """One message for each run of messages from the same speaker, without τ's stop markers."""
    merged: list[Said | Called] = []
    for speaker, group in groupby(turns, key=lambda turn: turn.speaker if isinstance(turn, Said) else None):
        if speaker is None:
            merged += group
        else:
            text = "\n\n".join(turn.text for turn in group if isinstance(turn, Said))
            merged.append(Said(speaker, _STOP_MARKER.sub("", text).strip()))
    return merged
