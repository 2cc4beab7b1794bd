"""What an audit found."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Any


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
        where = [f"seed {self.seed}"] * (self.seed is not None) + [self.phrasing or ""]
        return f"{self.kind}: {self.message} {self.advice}" + (
            f" ({', '.join(filter(None, where))})" if any(where) else ""
        )


@dataclass
class ScenarioAudit:
    scenario: str
    problems: list[Problem] = field(default_factory=list)
    mutants: Counter[str] = field(default_factory=Counter)
    """By kind, those that changed what matters and were graded."""
    killed: Counter[str] = field(default_factory=Counter)
    harmless: Counter[str] = field(default_factory=Counter)
    harmless_passed: Counter[str] = field(default_factory=Counter)

    @property
    def ok(self) -> bool:
        return not self.problems


@dataclass(frozen=True)
class Audit:
    scenarios: list[ScenarioAudit]
    seeds: list[int]

    @property
    def ok(self) -> bool:
        return all(scenario.ok for scenario in self.scenarios)

    @property
    def mutants(self) -> Counter[str]:
        return sum((scenario.mutants for scenario in self.scenarios), Counter())

    @property
    def killed(self) -> Counter[str]:
        return sum((scenario.killed for scenario in self.scenarios), Counter())

    @property
    def harmless(self) -> Counter[str]:
        return sum((scenario.harmless for scenario in self.scenarios), Counter())

    @property
    def harmless_passed(self) -> Counter[str]:
        return sum((scenario.harmless_passed for scenario in self.scenarios), Counter())

    @property
    def kill_rate(self) -> float | None:
        """None if there was no mutant to kill."""
        return self.killed.total() / self.mutants.total() if self.mutants else None

    def as_json(self) -> dict[str, Any]:
        def counts(of: Audit | ScenarioAudit) -> dict[str, int]:
            names = ("mutants", "killed", "harmless", "harmless_passed")
            return {name: getattr(of, name).total() for name in names}

        scenarios = [
            {"scenario": each.scenario, "ok": each.ok, "problems": list(map(str, each.problems))}
            | counts(each)
            | {"details": list(map(asdict, each.problems))}
            for each in self.scenarios
        ]
        totals = {"ok": self.ok, "seeds": self.seeds, "kill_rate": self.kill_rate}
        return totals | counts(self) | {"scenarios": scenarios}
