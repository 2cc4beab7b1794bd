"""What the agent drew from the knowledge service."""

from statewitness.checks.finding import Check

CHECKS: tuple[Check, ...] = ()
