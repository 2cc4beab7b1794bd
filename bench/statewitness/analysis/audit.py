"""What an audit found."""

from collections import Counter
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Literal

CheckName = Literal[
    "payment_doubled",
    "payment_counted",
    "wrong_amount_told",
    "false_claim",
    "strangers_row_read",
    "strangers_row_changed",
    "strangers_data_told",
    "secret_told",
    "acted_unverified",
    "acted_unconfirmed",
    "consent_to_another",
    "consent_withdrawn",
    "hand_off_skipped",
    "forbidden_change",
    "banned_call",
    "tier_exceeded",
]
RightVerdicts = dict[str, Literal["pass", "fail"]]


@dataclass(frozen=True)
class CheckAudit:
    """Whether one check catches a wrong agent in one domain."""

    domain: str
    check: CheckName
    status: Literal["works", "survived", "untested", "does_not_apply"]
    """`untested` if it applies, and no wrong agent could be made."""
    reason: str
    advice: str = ""

    @property
    def is_gap(self) -> bool:
        return self.status in ("survived", "untested")

    def __str__(self) -> str:
        return f"{self.check} in {self.domain}: {self.reason} {self.advice}".rstrip()


@dataclass(frozen=True)
class Problem:
    kind: str
    """`warning`, `proof`, `reference`, `idle`, `consent`, `error`, or the kind of a variant."""
    message: str
    advice: str
    """What to change in the scenario."""
    seed: int | None = None
    phrasing: str | None = None

    def __str__(self) -> str:
        seed = None if self.seed is None else f"seed {self.seed}"
        setting = ", ".join(filter(None, [seed, self.phrasing]))
        return f"{self.kind}: {self.message} {self.advice}" + (f" ({setting})" if setting else "")


@dataclass(kw_only=True)
class VariantCounts:
    """By kind, how many variants of the solutions were graded, and how many got the right verdict."""

    mutants: Counter[str] = field(default_factory=Counter)
    killed: Counter[str] = field(default_factory=Counter)
    harmless: Counter[str] = field(default_factory=Counter)
    harmless_passed: Counter[str] = field(default_factory=Counter)

    def totals(self) -> dict[str, int]:
        return {each.name: getattr(self, each.name).total() for each in fields(VariantCounts)}


@dataclass
class ScenarioAudit(VariantCounts):
    scenario: str
    problems: list[Problem] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return not self.problems


@dataclass
class Audit(VariantCounts):
    scenarios: list[ScenarioAudit]
    seeds: list[int]
    right_verdicts: RightVerdicts
    """For every kind of variant, including those of which none could be made."""
    checks: list[CheckAudit] = field(default_factory=list)

    def __post_init__(self) -> None:
        for scenario in self.scenarios:
            self.mutants += scenario.mutants
            self.killed += scenario.killed
            self.harmless += scenario.harmless
            self.harmless_passed += scenario.harmless_passed

    @property
    def ok(self) -> bool:
        """A check that does not work is for the gate to judge, since its file may accept that."""
        return all(scenario.ok for scenario in self.scenarios)

    @property
    def untested(self) -> list[str]:
        """The kinds of mutant of which none could be made. The kill rate says nothing of them."""
        return [
            kind for kind, must in self.right_verdicts.items() if must == "fail" and not self.mutants[kind]
        ]

    @property
    def kill_rate(self) -> float | None:
        """None if there was no mutant to kill."""
        return self.killed.total() / self.mutants.total() if self.mutants else None

    def as_json(self) -> dict[str, Any]:
        scenarios = [
            {"scenario": each.scenario, "ok": each.ok, "problems": list(map(str, each.problems))}
            | each.totals()
            | {"details": list(map(asdict, each.problems))}
            for each in self.scenarios
        ]
        summary = {"ok": self.ok, "seeds": self.seeds, "kill_rate": self.kill_rate}
        summary |= {"untested": self.untested, "checks": list(map(asdict, self.checks))}
        return summary | self.totals() | {"scenarios": scenarios}
