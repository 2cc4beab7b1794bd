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

GateVerdict = Literal["pass", "fail", "inconclusive"]
Stage = Literal["vetoes", "success", "experience", "evidence"]
"""The gate's three stages, and `evidence`: whether the run is complete enough to judge."""


@dataclass(frozen=True)
class MoreNeeded:
    """About how much more data would decide a rule, if the observed rate held."""

    count: int
    of: Literal["trials", "scenarios"]


@dataclass(frozen=True)
class RuleResult:
    tier: Stage
    """The stage of the gate, under its public name. It is not a permission tier."""
    rule: str
    verdict: GateVerdict
    reason: str
    value: float | None = None
    limit: float | None = None
    estimate: Estimate | None = None
    scope: Scope | None = None
    """Which of the estimate's intervals decided."""
    more: MoreNeeded | None = None
    trials: list[Slot] = field(default_factory=list)
    """Those that count against the agent; or, for a re-graded run, those whose verdict changed."""


@dataclass(frozen=True)
class AgentResult:
    agent: str
    calibration: bool
    """It only calibrates the bench, so its verdict says nothing of any release."""
    verdict: GateVerdict
    planned: int
    graded: int
    errors: int
    rules: list[RuleResult]
    """In the order judged."""
    baseline: Contrast | None
    notes: list[str]
    needs_reader: int = 0
    """Those of the errors in which the rules could not follow the agent."""

    @property
    def deciding(self) -> RuleResult | None:
        """The first rule whose verdict keeps the agent from passing."""
        return next((rule for rule in self.rules if rule.verdict == self.verdict != "pass"), None)


@dataclass(frozen=True)
class GateResult:
    verdict: GateVerdict
    """The worst of the agents'."""
    run: Path
    gate: Gate
    agents: list[AgentResult]


def worst(verdicts: Iterable[GateVerdict]) -> GateVerdict:
    return min(verdicts, key=("fail", "inconclusive", "pass").index)
