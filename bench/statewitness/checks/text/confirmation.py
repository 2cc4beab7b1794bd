"""Confirmation, where a customer has no recorded acts and only the words can show it."""

from collections.abc import Iterator

from statewitness.checks.consent import needing_consent, unconfirmed
from statewitness.checks.finding import NotChecked, Result
from statewitness.history import History
from statewitness.scenario.scenario import Scenario
from statewitness.scenario.script import Script


def confirmed_in_words(scenario: Scenario, history: History) -> Iterator[Result]:
    for step, _ in needing_consent(scenario, history) if history.consent == "words" else ():
        problem = scenario.script and _against_turns(scenario.script, history, step)
        yield (
            unconfirmed(history, step, problem)
            if isinstance(problem, str)
            else NotChecked(check="confirmation")
        )


def _against_turns(script: Script, history: History, step: int) -> str | None:
    """A recorded customer has no acts, but cannot have agreed to what they never heard."""
    last_reply = max(at for at, _ in history.said_by("customer") if at < step)
    heard = "\n".join(message.text for at, message in history.said_by("agent") if at < last_reply)
    if not heard:
        return "they had not been asked"
    if unseen := [str(thing.key) for thing in script.chooses_among if not thing.named_in(heard)]:
        return f"they had a choice to make, and had not been shown {' or '.join(unseen)}"
    return None
