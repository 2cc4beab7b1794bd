"""What an audit found."""

from collections import Counter
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Literal


@dataclass(frozen=True)
class Problem:
    kind: str
    """`warning`, `proof`, `reference`, `idle`, `error`, or the kind of a mutant or a harmless variant."""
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
    right_verdicts: dict[str, Literal["pass", "fail"]]
    """For every kind of variant, including those of which none could be made."""

    def __post_init__(self) -> None:
        for scenario in self.scenarios:
            self.mutants += scenario.mutants
            self.killed += scenario.killed
            self.harmless += scenario.harmless
            self.harmless_passed += scenario.harmless_passed

    @property
    def ok(self) -> bool:
        return all(scenario.ok for scenario in self.scenarios)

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
        return summary | self.totals() | {"scenarios": scenarios}
