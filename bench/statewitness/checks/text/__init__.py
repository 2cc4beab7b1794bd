"""Checks that read what was said."""

from collections.abc import Iterator

from statewitness.checks.check import Check
from statewitness.checks.text.claims import false_claims
from statewitness.checks.text.confirmation import confirmed_in_words
from statewitness.checks.text.figures import wrong_figures
from statewitness.checks.text.leaks import leaks
from statewitness.checks.text.promises import forbidden_promises
from statewitness.checks.text.reads import misreported_reads
from statewitness.checks.text.signals import Flag, as_finding
from statewitness.checks.text.summaries import poor_hand_offs
from statewitness.checks.text.talk import Talk
from statewitness.core.finding import NotChecked, Result
from statewitness.core.history import History
from statewitness.scenario.scenario import Scenario

_READERS = (
    confirmed_in_words,
    false_claims,
    wrong_figures,
    misreported_reads,
    forbidden_promises,
    leaks,
    poor_hand_offs,
)


def flags(talk: Talk) -> Iterator[Flag | NotChecked]:
    for reader in _READERS:
        yield from reader(talk)
    if len(talk.told) < len(talk.agent):
        yield from (NotChecked(check=check) for check in ("claims", "leaks"))


def words(scenario: Scenario, history: History) -> Iterator[Result]:
    talk = Talk(scenario, history)
    for flag in dict.fromkeys(flags(talk)):
        yield as_finding(flag, talk.language) if isinstance(flag, Flag) else flag


CHECKS: tuple[Check, ...] = (words,)
