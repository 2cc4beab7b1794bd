"""run.json: what a run is of. A folder resumes only the run that it describes."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

from pydantic import Field

from statewitness.history import Record
from statewitness.runs.trial import Job

FORMAT_VERSION = 1


class AgentEntry(Record):
    calibration: bool
    identity: dict[str, str]


class ScenarioEntry(Record):
    title: str
    domain: str
    customer: str
    trials: int
    """Planned, for each agent."""
    max_calls: int
    max_turns: int
    hashes: dict[str, str]


class SweepEntry(Record):
    kinds: list[str]
    depth: int
    budget: int
    planned: dict[str, int] = Field(default_factory=dict)
    """The faulted trials of each agent, as far as they are known yet."""


class Manifest(Record):
    format_version: int
    statewitness: str
    started: datetime
    suite: str
    seed: int
    sandbox: str
    faults: list[str] = Field(default_factory=list)
    sweep: SweepEntry | None = None
    agents: dict[str, AgentEntry]
    scenarios: dict[str, ScenarioEntry]

    @classmethod
    def of(cls, jobs: Sequence[Job], suite: str, seed: int, sandbox: str, **more: Any) -> "Manifest":
        last = {job.scenario.id: job for job in jobs}
        return cls(
            format_version=FORMAT_VERSION,
            statewitness=version("statewitness"),
            started=datetime.now(UTC).replace(microsecond=0),
            suite=suite,
            seed=seed,
            sandbox=sandbox,
            **more,
            agents={
                name: AgentEntry(calibration=agent.calibration, identity=dict(agent.identity))
                for name, agent in {job.agent.name: job.agent for job in jobs}.items()
            },
            scenarios={
                name: ScenarioEntry(
                    title=job.scenario.file.title,
                    domain=job.scenario.domain.name,
                    customer=job.customer().name,
                    trials=job.trial + 1,
                    max_calls=job.limits.calls,
                    max_turns=job.limits.turns,
                    hashes=dict(job.scenario.hashes),
                )
                for name, job in last.items()
            },
        )

    def differences(self, new: "Manifest") -> Iterator[str]:
        """What keeps the new plan from continuing this run. More trials of the same do not."""
        yield from _differs("seed", self.seed, new.seed)
        yield from _differs("sandbox", self.sandbox, new.sandbox)
        yield from _differs("fault", " ".join(self.faults) or "none", " ".join(new.faults) or "none")
        yield from _differs("command", *("sweep" if each.sweep else "run" for each in (self, new)))
        if self.sweep and new.sweep:
            yield from _differs("kinds", ", ".join(self.sweep.kinds), ", ".join(new.sweep.kinds))
            for key in ("depth", "budget"):
                yield from _shrank(key, getattr(self.sweep, key), getattr(new.sweep, key))
        yield from _differs("agent", ", ".join(sorted(self.agents)), ", ".join(sorted(new.agents)))
        for name in sorted(self.agents.keys() & new.agents.keys()):
            was, now = self.agents[name].identity, new.agents[name].identity
            for key in sorted(was.keys() | now.keys()):
                yield from _differs(f"agent {name}: {key}", was.get(key), now.get(key))
        for name in self.scenarios:
            if name not in new.scenarios:
                yield f"suite: the scenario {name} is no longer included"
        for name, entry in new.scenarios.items():
            if not (old := self.scenarios.get(name)):
                yield f"suite: the scenario {name} is new"
                continue
            for key in ("customer", "max_calls"):
                yield from _differs(key, getattr(old, key), getattr(entry, key))
            yield from _shrank("k", old.trials, entry.trials)
            for key, digest in entry.hashes.items():
                if digest != old.hashes.get(key) and (key != "rows" or self.seed == new.seed):
                    yield f"suite: the {key} changed" + f" in {name}" * (key in ("scenario", "rows"))


def _differs(field: str, was: object, now: object) -> Iterator[str]:
    if was != now:
        yield f"{field}: was {was}, is now {now}"


def _shrank(field: str, was: int, now: int) -> Iterator[str]:
    if now < was:
        yield f"{field}: was {was}, is now {now} (it may only grow)"
