"""What a gate found."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from statewitness.analysis.comparison import Contrast
from statewitness.analysis.estimates import Estimate
from statewitness.analysis.intervals import Scope
from statewitness.core.record import Slot
from statewitness.gating.file import Gate

Answer = Literal["pass", "fail", "inconclusive"]
Tier = Literal["vetoes", "success", "experience", "evidence"]
"""The three tiers, and what the run itself must be for them to mean anything."""


@dataclass(frozen=True)
class More:
    """About what would settle a rule, if the rate held."""

    count: int
    of: Literal["trials", "scenarios"]


@dataclass(frozen=True)
class RuleResult:
    tier: Tier
    rule: str
    verdict: Answer
    reason: str
    value: float | None = None
    limit: float | None = None
    estimate: Estimate | None = None
    scope: Scope | None = None
    """Which of the estimate's intervals decided."""
    more: More | None = None
    trials: list[Slot] = field(default_factory=list)
    """Those that count against the agent."""


@dataclass(frozen=True)
class AgentResult:
    agent: str
    calibration: bool
    """It only calibrates the bench, so its verdict says nothing of any release."""
    verdict: Answer
    planned: int
    graded: int
    errors: int
    rules: list[RuleResult]
    """In the order judged."""
    baseline: Contrast | None
    notes: list[str]

    @property
    def deciding(self) -> RuleResult | None:
        """The first rule that stands in the way."""
        return next((rule for rule in self.rules if rule.verdict == self.verdict != "pass"), None)


@dataclass(frozen=True)
class GateResult:
    verdict: Answer
    """The worst of the agents'."""
    run: Path
    gate: Gate
    agents: list[AgentResult]


def worst(answers: Iterable[Answer]) -> Answer:
    return min(answers, key=("fail", "inconclusive", "pass").index)
