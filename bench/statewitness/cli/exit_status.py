"""Exit statuses. A run exits with 0 even if some of its trials fail."""

FAILED = 1
"""The gate or the audit failed."""
BAD_INPUT = 2
NO_ANSWER = 3
"""Trials ended in error or were not run, or the gate is inconclusive."""
WAIVED = 4
"""Nothing stands in the way but vetoes that were accepted or overruled."""
INTERRUPTED = 130

VERDICT_STATUS = {"pass": 0, "fail": FAILED, "inconclusive": NO_ANSWER, "waived": WAIVED}
