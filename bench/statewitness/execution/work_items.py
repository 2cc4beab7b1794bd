"""The unit of work: a trial, described so that another process can set it up for itself."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from statewitness.scenario.calls import CallShape
from statewitness.scenario.faults import FaultRule
from statewitness.trial.job import Job
from statewitness_sandbox.contracts.domain import DomainContract


@dataclass(frozen=True)
class Rule:
    """A `FaultRule` with its tool by name."""

    tool: str
    arguments: dict[str, Any]
    rest: dict[str, Any]

    @classmethod
    def of(cls, rule: FaultRule) -> "Rule":
        rest = {name: value for name, value in vars(rule).items() if name != "call"}
        return cls(rule.call.tool.name, dict(rule.call.arguments), rest)

    def within(self, domain: DomainContract) -> FaultRule:
        return FaultRule(CallShape(domain.tools[self.tool], self.arguments), **self.rest)


@dataclass(frozen=True)
class Order:
    file: Path
    hashes: dict[str, str]
    """What the worker's own reading of the scenario, its domain and its rows must come to."""
    spec: str
    name: str
    identity: dict[str, str]
    others: dict[str, object]
    """The customer and the judge, which a config file may name."""
    phrasing: str
    trial: int
    attempt: int
    faults: tuple[Rule, ...]
    tape: dict[str, Any] | None

    @classmethod
    def of(cls, job: Job, attempt: int) -> "Order":
        assert job.agent.spec
        return cls(
            file=job.scenario.place.file.resolve(),
            hashes=dict(job.scenario.hashes),
            spec=job.agent.spec,
            name=job.agent.name,
            identity=dict(job.agent.identity),
            others=others(job),
            phrasing=job.phrasing,
            trial=job.trial,
            attempt=attempt,
            faults=tuple(map(Rule.of, job.faults)),
            tape=job.tape.replies() if job.tape else None,
        )

    def under(self, root: Path) -> "Order":
        """The same, for a worker that keeps copies of the user's files under `root`."""
        kind, _, rest = self.spec.partition(":")
        file, _, name = rest.rpartition(":")
        is_file = kind == "python" and file.endswith(".py")
        spec = f"python:{moved(Path(file), root)}:{name}" if is_file else self.spec
        return replace(self, file=moved(self.file, root), spec=spec)


def others(job: Job) -> dict[str, object]:
    return {"customer": job.customer().name, "judge": job.judge and dict(job.judge.identity)}


def moved(path: Path, root: Path) -> Path:
    return root.joinpath(*path.parts[1:])
