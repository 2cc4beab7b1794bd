"""What a gate found."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from statewitness.analysis.comparison import Contrast
from statewitness.analysis.estimates import Estimate
from statewitness.analysis.intervals import Scope
from statewitness.core.record import Slot
from statewitness.gating.file import Gate

GateVerdict = Literal["pass", "fail", "inconclusive", "waived"]
"""`waived`: nothing stands in the way but vetoes that were accepted or overruled. It is not a pass."""
Stage = Literal["vetoes", "success", "experience", "evidence"]
"""The gate's three stages, and `evidence`: whether the run is complete enough to judge."""
ExceptionStatus = Literal["applied", "expired", "over_ceiling", "unmatched", "void"]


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
    with_exceptions: bool = False
    """True if the verdict would be another, had accepted and overruled failures been held against it."""
    advice: str = ""
    """The end of `reason`, if that says how this run could still come to pass the rule."""
    conversations: int | None = None
    """How many of a threshold's trials differ in their starting rows or phrasing, if some are repeats."""

    def advising(self, advice: str) -> "RuleResult":
        return replace(
            self, reason=f"{self.reason} {advice}".strip(), advice=f"{self.advice} {advice}".strip()
        )

    def without_advice(self) -> "RuleResult":
        return replace(self, reason=self.reason.removesuffix(self.advice).rstrip(), advice="", more=None)


@dataclass(frozen=True)
class GateException:
    """An accepted failure or an overruled verdict, and what became of it. `str` gives a plain sentence."""

    kind: Literal["accepted", "overruled"]
    status: ExceptionStatus
    """Only `applied` has any effect."""
    text: str
    trials: list[Slot] = field(default_factory=list)

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class ScenarioResult:
    """Counts of one agent's trials of a scenario, swept ones included."""

    scenario: str | None
    """None for the holdout scenarios, taken together."""
    planned: int
    passed: int
    accepted: int
    overruled: int
    """Failed trials that a person has passed. Like the accepted ones, they are not among the `passed`."""
    ungraded: int
    swept: int
    swept_passed: int
    causes: dict[str, int]
    """The other failed trials, by the code of their worst finding."""
    seconds: float
    trials: list[Slot]
    """Those other failed trials."""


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
    exceptions: list[GateException] = field(default_factory=list)
    """Every form of the result shows these first."""
    scenarios: list[ScenarioResult] = field(default_factory=list)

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
    return min(verdicts, key=("fail", "inconclusive", "waived", "pass").index)


def verdict_word(verdict: GateVerdict, *, certificate: bool = False) -> str:
    """The one word for an agent's or a run's verdict. Only a certificate can say Certified."""
    if verdict == "pass":
        return "Certified" if certificate else "Passed"
    return {"fail": "Blocked", "inconclusive": "Inconclusive", "waived": "Waived"}[verdict]
