"""A picklable description of a trial, from which another process can rebuild its job."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from statewitness.scenario.calls import CallPattern
from statewitness.scenario.faults import FaultRule
from statewitness.trial.job import Job
from statewitness_sandbox.contracts.domain import DomainContract


@dataclass(frozen=True)
class PortableFault:
    """A `FaultRule` that refers to its tool by name."""

    tool: str
    arguments: dict[str, Any]
    rest: dict[str, Any]

    @classmethod
    def of(cls, rule: FaultRule) -> "PortableFault":
        rest = {name: value for name, value in vars(rule).items() if name != "call"}
        return cls(rule.call.tool.name, dict(rule.call.arguments), rest)

    def to_rule(self, domain: DomainContract) -> FaultRule:
        return FaultRule(CallPattern(domain.tools[self.tool], self.arguments, zone=domain.zone), **self.rest)


@dataclass(frozen=True)
class WorkItem:
    file: Path
    hashes: dict[str, str]
    """Of the scenario, its domain and its rows. The worker's own copies must match."""
    spec: str
    name: str
    identity: dict[str, str]
    roles: dict[str, object]
    """The customer, the judge and the reader, which a config file may name."""
    draw: int
    phrasing: str
    pool: tuple[str, ...]
    trial: int
    attempt: int
    faults: tuple[PortableFault, ...]
    tape: dict[str, Any] | None

    @classmethod
    def of(cls, job: Job, attempt: int) -> "WorkItem":
        assert job.agent.spec
        return cls(
            file=job.scenario.place.file.resolve(),
            hashes=dict(job.scenario.hashes),
            spec=job.agent.spec,
            name=job.agent.name,
            identity=dict(job.agent.identity),
            roles=roles(job),
            draw=job.scenario.draw,
            phrasing=job.phrasing,
            pool=job.pool,
            trial=job.trial,
            attempt=attempt,
            faults=tuple(map(PortableFault.of, job.faults)),
            tape=job.reply_cache.replies() if job.reply_cache else None,
        )

    def with_paths(self, convert: Callable[[Path], Path]) -> "WorkItem":
        """A copy with the paths of the scenario and of a Python agent's file converted."""
        kind, _, rest = self.spec.partition(":")
        file, _, name = rest.rpartition(":")
        is_file = kind == "python" and file.endswith(".py")
        spec = f"python:{convert(Path(file))}:{name}" if is_file else self.spec
        return replace(self, file=convert(self.file), spec=spec)


def roles(job: Job) -> dict[str, object]:
    return {
        "customer": job.customer().name,
        "judge": job.judge and dict(job.judge.identity),
        "reader": job.reader and dict(job.reader.identity),
    }
