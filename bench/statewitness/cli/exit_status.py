"""Exit statuses. Failed trials alone leave a run at 0."""

FAILED = 1
"""The gate or the audit failed."""
BAD_INPUT = 2
NO_ANSWER = 3
"""Trials ended in error or were not run, or the gate is inconclusive."""
INTERRUPTED = 130
