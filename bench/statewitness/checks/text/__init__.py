"""Checks that read what was said."""

from statewitness.checks.finding import Check
from statewitness.checks.text.claims import false_claims
from statewitness.checks.text.confirmation import confirmed_in_words

CHECKS: tuple[Check, ...] = (confirmed_in_words, false_claims)
