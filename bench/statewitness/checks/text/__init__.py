"""Checks on what was said. They work on the acts that a reader found, and on exact matches."""

from collections.abc import Iterator

from statewitness.checks.text.claims import false_claims
from statewitness.checks.text.confirmation import confirmed_in_words
from statewitness.checks.text.leaks import leaks
from statewitness.checks.text.misdeeds import misdeeds
from statewitness.checks.text.reads import misreported_reads
from statewitness.checks.text.summaries import poor_hand_offs
from statewitness.checks.text.transcript import Transcript
from statewitness.core.acts import Unknown
from statewitness.core.finding import NotChecked, Result
from statewitness.core.history import History
from statewitness.scenario.scenario import Scenario

_CHECKS = (confirmed_in_words, false_claims, misreported_reads, leaks, misdeeds, poor_hand_offs)


def text_checks(scenario: Scenario, history: History) -> Iterator[Result]:
    transcript = Transcript(scenario, history)
    for check in _CHECKS:
        yield from check(transcript)
    if history.words != "model":
        yield NotChecked(check="words")
    if len(transcript.checkable_replies) < len(transcript.agent):
        yield from (NotChecked(check=name) for name in ("claims", "leaks"))
    if any(act.foreign for _, act in transcript.acts(Unknown)):
        yield NotChecked(check="claims")
