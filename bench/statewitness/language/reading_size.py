"""What a reader is likely to be sent for one trial, for forecasts."""

from pydantic_core import to_json

from statewitness.core.history import agent_turns
from statewitness.core.record import Trial
from statewitness.language import conflicts, model_listener, review_prompt
from statewitness.language.review_task import evidence
from statewitness.scenario.scenario import Scenario

_CHARACTERS_FOR_EACH_WRITE = 150
_CHARACTERS_AROUND_A_TURN = 800


def reading_size(scenario: Scenario, trial: Trial) -> int:
    """In characters: the review, and the hearing of each turn for a scripted customer."""
    writes = sum(tool.writes for tool in scenario.domain.tools.values())
    setting = len(review_prompt.PROMPT) + len(scenario.policy) + writes * _CHARACTERS_FOR_EACH_WRITE
    turns = agent_turns(trial.history)
    hearing = 0
    if scenario.script:
        hearing += turns * (len(model_listener.PROMPT) + _CHARACTERS_AROUND_A_TURN)
        hearing += len(scenario.script.wants) * (len(conflicts.PROMPT) + _CHARACTERS_AROUND_A_TURN)
    return setting + len(to_json(list(evidence(trial.history)))) + hearing
