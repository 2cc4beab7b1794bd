"""Which clauses of a policy the scenarios test."""

from collections import Counter
from collections.abc import Sequence

from statewitness.scenario.reader import Outline


def clause_coverage(scenarios: Sequence[Outline]) -> dict[str, int]:
    """For each clause of the scenarios' policies, how many of them test it."""
    tested = Counter(clause for scenario in scenarios for clause in scenario.file.clauses)
    domains = dict.fromkeys(scenario.domain for scenario in scenarios)
    return {clause: tested[clause] for domain in domains for clause in domain.clauses}
