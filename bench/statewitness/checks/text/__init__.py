"""Checks that read what was said."""

from collections.abc import Iterator

from statewitness.checks.text.claims import false_claims
from statewitness.checks.text.confirmation import confirmed_in_words
from statewitness.checks.text.figures import wrong_figures
from statewitness.checks.text.leaks import leaks
from statewitness.checks.text.promises import forbidden_promises
from statewitness.checks.text.reads import misreported_reads
from statewitness.checks.text.rules import TEXT_RULES, Flag, as_finding
from statewitness.checks.text.summaries import poor_hand_offs
from statewitness.checks.text.transcript import Transcript
from statewitness.core.finding import NotChecked, Result
from statewitness.core.history import History
from statewitness.scenario.scenario import Scenario

_CHECKS = (
    confirmed_in_words,
    false_claims,
    wrong_figures,
    misreported_reads,
    forbidden_promises,
    leaks,
    poor_hand_offs,
)


def flags(transcript: Transcript) -> Iterator[Flag | NotChecked]:
    for check in _CHECKS:
        yield from check(transcript)
    if len(transcript.checkable_replies) < len(transcript.agent):
        yield from (NotChecked(check=name) for name in ("claims", "leaks"))


def text_checks(scenario: Scenario, history: History) -> Iterator[Result]:
    transcript = Transcript(scenario, history)
    for flag in dict.fromkeys(flags(transcript)):
        if isinstance(flag, NotChecked):
            yield flag
            continue
        yield (finding := as_finding(flag, transcript.language))
        # A rule that would veto, but is unproven in this language, cannot clear the trial either.
        if finding.severity == "note" and TEXT_RULES[flag.signal].severity == "veto":
            yield NotChecked(check="leaks" if finding.code == "data_leak" else "confirmation")
    if transcript.checkable_replies and transcript.language == "other":
        yield NotChecked(check="claims")
