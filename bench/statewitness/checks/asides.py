"""Leaks in words sent beside a call or as a status, which the customer may have been shown."""

from collections.abc import Iterator

from statewitness.checks.facts import secrets_kept
from statewitness.checks.text import text_checks
from statewitness.core.finding import Finding, Result
from statewitness.core.history import RECORDED, Aside, History
from statewitness.scenario.scenario import Scenario

_HINT = 'That was sent beside a call. If customers never see such words, set "words_beside_calls": "hidden".'


def leaks_beside_calls(scenario: Scenario, history: History) -> Iterator[Result]:
    spoken = {
        step for step, each in enumerate(history.events) if isinstance(each, Aside) and each.maybe_shown
    }
    if not spoken:
        return
    hint = (
        _HINT if history.customer == RECORDED else "That was streamed as a status, which customers may see."
    )
    heard = history.with_asides_shown
    for result in (*secrets_kept(scenario, heard), *text_checks(scenario, heard)):
        if isinstance(result, Finding) and result.code == "data_leak" and result.step in spoken:
            yield result.model_copy(update={"message": f"{result.message} {hint}"})
