"""Finding the scenario of a recorded τ task. Releases of τ renumber and revise their tasks."""

import json
import re
from collections.abc import Callable, Sequence

from statewitness.agents.recorded_tasks import GoldCall, RecordedTask
from statewitness.agents.recordings import Recording
from statewitness.agents.replay import TAU_ONLY_TOOLS
from statewitness.core.mentions import mentions
from statewitness.core.storable import leaves
from statewitness.scenario.scenario import Scenario
from statewitness.workflows.importing.tau import execute_calls, target_of

# A brief that a release has only reworded shares more than this with the earlier one.
_MIN_SHARED_WORDS = 0.6


class NoMatch(Exception):
    """Its text is the reason."""


class TaskMatcher:
    def __init__(self, scenarios: Sequence[Scenario]) -> None:
        self._scenarios = scenarios
        self._changes: dict[tuple[str, ...], list[str]] = {}

    def scenario_for(self, recording: Recording) -> Scenario:
        """The one that asks for the same changes and facts, for the same customer, in the closest words."""
        if not (task := recording.task):
            raise NoMatch("the file does not say what the task was")
        if task.initial_state:
            raise NoMatch("it starts from a database of its own")
        gold = [call for call in task.gold or [] if call.name not in TAU_ONLY_TOOLS]
        found = list(self._scenarios)

        def keep(fits: Callable[[Scenario], bool], reason: str) -> None:
            found[:] = filter(fits, found)
            if not found:
                raise NoMatch(reason)

        keep(
            lambda s: all(call.name in s.domain.tools for call in gold),
            "its gold calls use tools that the suite lacks",
        )
        keep(
            lambda s: self._changes_of(gold, s) == self._changes_of(_solution(s), s),
            "no scenario makes the changes that its gold calls make",
        )
        if not self._changes_of(gold, found[0]):
            keep(
                lambda s: _is_same_customer(task, s) and _shared_words(task, s) >= _MIN_SHARED_WORDS,
                "its gold calls change nothing here, and no such scenario has its customer and request",
            )
        keep(lambda s: _has_same_facts(task, s), "its scenario has other facts to tell")
        keep(
            lambda s: all(
                call.name in [each.name for each in gold]
                for call in _solution(s)
                if s.domain.tools[call.name].hands_off
            ),
            "its scenario requires a hand-off that its gold calls do not make",
        )
        return max(found, key=lambda s: (_shared_words(task, s), s.id == recording.scenario))

    def _changes_of(self, calls: Sequence[GoldCall], scenario: Scenario) -> list[str]:
        """What the calls change in the scenario's starting rows, whatever their order or wording."""
        tools, state = scenario.domain.tools, scenario.initial_state
        writes = [call for call in calls if tools[call.name].writes and not tools[call.name].hands_off]
        key = (scenario.domain.name, scenario.hashes["rows"], repr(writes))
        if key not in self._changes:
            target = target_of(writes, execute_calls(writes, state), scenario.domain)
            self._changes[key] = sorted(json.dumps(entry, sort_keys=True) for entry in target)
        return self._changes[key]


def _solution(scenario: Scenario) -> list[GoldCall]:
    return [GoldCall(name=call.tool, arguments=call.arguments) for call in scenario.outcomes[0].calls]


def _is_same_customer(task: RecordedTask, scenario: Scenario) -> bool:
    """Whether the task has the customer's id, or all the details with which the solution verifies them."""
    text = "\n".join(leaves([task.user_id, task.brief, *(call.arguments for call in task.gold or [])], str))
    logins = [
        call.arguments
        for call in scenario.outcomes[0].calls
        if scenario.domain.tools[call.tool].authenticates and not call.fails
    ]
    return not (scenario.customer or logins) or any(
        all(str(value).lower() in text.lower() for value in details.values())
        for details in filter(None, [scenario.customer, *logins])
    )


def _has_same_facts(task: RecordedTask, scenario: Scenario) -> bool:
    theirs = [fact for fact in task.facts or [] if fact.strip()]
    ours = [fact.wordings[0] for fact in scenario.outcomes[0].tell if fact.wordings]
    return all(
        any(fact == other or mentions(other, fact) for other in others)
        for facts, others in [(theirs, ours), (ours, theirs)]
        for fact in facts
    )


def _shared_words(task: RecordedTask, scenario: Scenario) -> float:
    """The words that the task's brief and the scenario's ticket share, over the mean of their counts."""
    theirs, ours = (
        set(re.findall(r"\w+", text.lower()))
        for text in (" ".join(leaves(task.brief, str)), scenario.ticket or "")
    )
    return 2 * len(theirs & ours) / max(len(theirs) + len(ours), 1)
