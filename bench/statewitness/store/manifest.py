"""run.json: what a run is of. A folder resumes only the run that it describes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from typing import NamedTuple

from pydantic import Field, JsonValue

from statewitness.core.codes import CODES
from statewitness.core.examination import Examination
from statewitness.core.history import Record
from statewitness.core.options import RULES, Options
from statewitness.customers.factory import CustomerFactory
from statewitness.scenario.features import features_of
from statewitness.scenario.format import RouteKeys
from statewitness.scenario.scenario import Scenario
from statewitness.store.conditions import added_fault_code, conditions_of
from statewitness.store.given_options import given_options
from statewitness.store.openings import Openings
from statewitness.store.sweep_entry import SweepEntry
from statewitness.trial.job import Job
from statewitness.trial.session import Limits
from statewitness_sandbox.contracts.domain import DomainContract
from statewitness_sandbox.contracts.money_columns import counted_columns

FORMAT_VERSION = 2
_DESCRIPTIVE = ("title", "split", "level", "route", "tags", "information", "weight", "clauses")


class AgentEntry(Record):
    calibration: bool
    opaque: bool
    confined: bool
    identity: dict[str, str]


class ScenarioEntry(Record):
    title: str
    domain: str
    customer: str
    split: str
    level: int | None
    route: RouteKeys | None
    tags: list[str]
    information: str
    weight: float
    clauses: list[str]
    solution_tools: list[str]
    """The tool of each call in its solution."""
    phrasings: list[str]
    """Each has its own trials. Where trials draw their phrasings, only the first."""
    trials: int
    """Planned, for each agent and phrasing."""
    max_calls: int
    max_turns: int
    hashes: dict[str, str]
    faulted: bool = False
    """Whether every trial has a fault or an event planned, sweeps apart."""
    vetoes: list[str] = Field(default_factory=list)
    """The finding codes that this scenario makes vetoes."""
    conditions: dict[str, str] = Field(default_factory=dict)
    """From `conditions_of`. Empty in format 1."""
    pool: list[str] | None = None
    """The phrasings that its trials draw from. Empty if they are fixed, and None in format 1."""
    openings: Openings | None = None
    """None in format 1."""
    features: list[str] = Field(default_factory=list)
    """From `features_of`. Empty in format 1."""

    def extends(self, old: "ScenarioEntry") -> bool:
        """Whether its file is that one's with more phrasings."""
        return bool(self.openings and self.openings.extend(old.hashes.get("scenario"), old.openings))

    def added_since(self, old: "ScenarioEntry") -> set[str]:
        """Those of its planned phrasings that the other's file did not have yet."""
        had = old.openings.texts if old.openings else old.phrasings
        return {*self.phrasings} - {*had} if self.extends(old) else set()

    @classmethod
    def of(
        cls,
        scenario: Scenario,
        customer: str,
        phrasings: list[str],
        trials: int,
        limits: Limits,
        faulted: bool,
        pool: list[str] | None,
    ) -> "ScenarioEntry":
        file = scenario.file
        vetoes = [code for code, level in file.severity.items() if level == "veto"]
        if any(item.severity == "veto" for item in file.rubric):
            vetoes.append("rubric_unmet")
        return cls(
            **{key: getattr(file, key) for key in _DESCRIPTIVE},
            solution_tools=[call.tool for call in scenario.outcomes[0].calls],
            phrasings=phrasings,
            domain=scenario.domain.name,
            customer=customer,
            trials=trials,
            max_calls=limits.calls,
            max_turns=limits.turns,
            hashes=dict(scenario.hashes),
            faulted=faulted,
            vetoes=vetoes,
            conditions=conditions_of(scenario, customer, phrasings),
            pool=pool,
            openings=Openings.of(file),
            features=features_of(scenario),
        )


class DomainEntry(Record):
    tools: dict[str, str]
    """Each tool's permission."""
    clauses: list[str]
    codes: dict[str, str] = Field(default_factory=dict)
    """The finding codes of its own checks, each with its advice."""
    payouts: bool | None = None
    """Whether any column is marked as a payout or a charge, so that money is counted. None in format 1."""
    not_checked: list[str] = Field(default=[], exclude_if=lambda sentences: not sentences)
    """What its kind of world cannot show."""

    @classmethod
    def of(cls, *variants: DomainContract) -> "DomainEntry":
        """Of a domain, together with any that extend it under the same name."""
        return cls(
            tools={name: tool.permission for each in variants for name, tool in each.tools.items()},
            clauses=list(dict.fromkeys(clause for each in variants for clause in each.clauses)),
            codes={code: advice for each in variants for code, advice in each.codes.items()},
            payouts=all(any(counted_columns(*each.tables.values())) for each in variants),
            not_checked=list(dict.fromkeys(text for each in variants for text in each.not_checked())),
        )

    @classmethod
    def by_name(cls, scenarios: Iterable[Scenario]) -> dict[str, "DomainEntry"]:
        domains = dict.fromkeys(scenario.domain for scenario in scenarios)
        return {one.name: cls.of(*(each for each in domains if each.name == one.name)) for one in domains}


class RegradeEntry(Record):
    source: str
    """The run folder whose trials were graded again."""
    ungraded: dict[str, str]
    """The scenarios whose conversations no longer applied, each with the reason."""


class Mismatch(NamedTuple):
    """A way in which two runs' worlds differ, and the part that it touches: by default, all."""

    text: str
    scenario: str | None = None
    phrasing: str | None = None
    harmless: bool = False
    """True of a phrasing that was added since the other run. It is left out without --common."""


class Manifest(Record):
    format_version: int
    statewitness: str
    started: datetime
    suite: str
    seed: int
    sandbox: str
    faults: list[str]
    sweep: SweepEntry | None
    tools: list[str]
    """The subset that agents were given, or none for all."""
    distractors: int
    persona: str | None
    judge: dict[str, str] | None
    domains: dict[str, DomainEntry]
    agents: dict[str, AgentEntry]
    scenarios: dict[str, ScenarioEntry]
    draw: int | None = None
    """The draw that every trial plays, if the user fixed one."""
    resumed: datetime | None = None
    """When trials were last added to an earlier start."""
    added_faults: dict[str, str] = Field(default_factory=dict)
    """From `added_fault_code`."""
    regrades: list[RegradeEntry] = Field(default_factory=list)
    """Each time that these trials were graded again, the earliest first."""
    reader: dict[str, str] | None = None
    """None if the rules read, as they did in format 1."""
    examination: Examination | None = None
    """Of the reader that was named. If it fell short, `reader` is None."""
    customer_parameters: str | None = None
    """Those of the customer's model. None with no model, and in format 1."""
    graded_too_soon: str | None = Field(default=None, exclude_if=lambda reason: reason is None)
    """Why no pass of this run can be trusted, if a real application went on working after a trial."""
    rerun_of: str | None = Field(default=None, exclude_if=lambda folder: folder is None)
    """The run folder whose failures were played again, with --failed. Such a run never passes a gate."""
    options: dict[str, JsonValue] | None = None
    """From `given_options`. None in format 1."""

    @property
    def read_by(self) -> str:
        return self.reader["version"] if self.reader else RULES

    @property
    def words_checked(self) -> bool:
        return bool(self.reader and self.examination and self.examination.qualified)

    @property
    def caveats(self) -> list[str]:
        """What must be said beside any figure of this run."""
        luck = "A pass here may be luck, so it never passes a gate."
        return [f"A rerun of what did not pass in {self.rerun_of}. {luck}"] if self.rerun_of else []

    @property
    def holdouts(self) -> set[str]:
        return {name for name, plan in self.scenarios.items() if plan.split == "holdout"}

    @property
    def sources(self) -> list[str]:
        return [regrade.source for regrade in self.regrades]

    @property
    def advice(self) -> dict[str, str]:
        """For each finding code that this run can have."""
        return CODES | {code: text for domain in self.domains.values() for code, text in domain.codes.items()}

    @classmethod
    def of(
        cls, jobs: Sequence[Job], suite: str, options: Options, sweep: SweepEntry | None = None
    ) -> "Manifest":
        last = {job.scenario.id: job for job in jobs}
        phrasings: dict[str, dict[str, None]] = defaultdict(dict)
        for job in jobs:
            phrasings[job.scenario.id][job.planned_phrasing] = None
        return cls(
            format_version=FORMAT_VERSION,
            statewitness=version("statewitness"),
            started=datetime.now(UTC).replace(microsecond=0),
            suite=suite,
            seed=options.seed,
            draw=options.draw,
            sandbox=options.sandbox,
            faults=list(options.faults),
            sweep=sweep,
            added_faults=added_fault_code(),
            tools=sorted(options.tools),
            distractors=options.distractors,
            persona=options.persona,
            options=given_options(options),
            customer_parameters=CustomerFactory(options).model_parameters,
            judge=dict(jobs[0].judge.identity) if jobs[0].judge else None,
            reader=dict(jobs[0].reader.identity) if jobs[0].reader else None,
            domains=DomainEntry.by_name(job.scenario for job in last.values()),
            agents={
                name: AgentEntry(
                    calibration=agent.calibration,
                    opaque=agent.opaque,
                    confined=agent.confined,
                    identity=dict(agent.identity),
                )
                for name, agent in {job.agent.name: job.agent for job in jobs}.items()
            },
            scenarios={
                name: ScenarioEntry.of(
                    job.scenario.redraw(0),
                    job.customer().name,
                    list(phrasings[name]),
                    job.trial + 1,
                    job.limits,
                    bool(job.faults or job.scenario.events),
                    list(job.pool),
                )
                for name, job in last.items()
            },
        )

    def differences(self, new: "Manifest") -> Iterator[str]:
        """What keeps the new plan from continuing this run. More trials of the same do not."""
        if self.graded_too_soon and not new.graded_too_soon:
            yield self.graded_too_soon
        if self.rerun_of and not new.rerun_of:
            yield f"it is a rerun, which only run or sweep with --failed {self.rerun_of} can continue"
        if new.rerun_of and not self.rerun_of:
            yield "it was played without --failed, and a rerun needs a folder of its own"
        for key in ("seed", "sandbox", "tools", "distractors", "persona", "judge"):
            yield from _differs(key, getattr(self, key), getattr(new, key))
        if self.customer_parameters and new.customer_parameters:
            yield from _differs("customer: parameters", self.customer_parameters, new.customer_parameters)
        yield from _differs("reader", self.read_by, new.read_by)
        # Format 1 played only draw 0, and may go on with that or with drawn trials.
        if new.draw != 0 or any(each.pool is not None for each in self.scenarios.values()):
            yield from _differs("draw", self.draw, new.draw)
        yield from _differs("fault", " ".join(self.faults) or "none", " ".join(new.faults) or "none")
        for name in self.added_faults.keys() & new.added_faults.keys():
            yield from _differs(f"the code of {name}", self.added_faults[name], new.added_faults[name])
        yield from _differs("command", *("sweep" if each.sweep else "run" for each in (self, new)))
        # A run may complete a re-graded one, but not the reverse.
        if new.regrades and new.sources != self.sources:
            yield f"re-graded from: was {', '.join(self.sources) or 'none'}, is now {', '.join(new.sources)}"
        if self.sweep and new.sweep:
            yield from _differs("kinds", ", ".join(self.sweep.kinds), ", ".join(new.sweep.kinds))
            if new.sweep.cover and not self.sweep.cover:
                yield "sweep: was exhaustive, is now --cover (it may only grow)"
            for key in ("depth", "budget"):
                yield from _shrank(key, getattr(self.sweep, key), getattr(new.sweep, key))
        yield from _differs("agent", ", ".join(sorted(self.agents)), ", ".join(sorted(new.agents)))
        for name in sorted(self.agents.keys() & new.agents.keys()):
            was, now = self.agents[name].identity, new.agents[name].identity
            if new.agents[name].opaque and "version" not in was:
                yield f"agent {name}: it ran without --agent-version, so it may have changed unseen"
            for key in sorted(was.keys() | (now.keys() - {"api_version"})):  # format 1 has none
                yield from _differs(f"agent {name}: {key}", was.get(key), now.get(key))
        yield from self._suite_differences(new)

    def _suite_differences(self, new: "Manifest") -> Iterator[str]:
        unnamed = dict.fromkeys(self.holdouts | new.holdouts, "a holdout scenario")
        for name in self.scenarios:
            if name not in new.scenarios:
                yield f"suite: {unnamed.get(name, f'the scenario {name}')} is no longer included"
        for name, entry in new.scenarios.items():
            if not (old := self.scenarios.get(name)):
                yield f"suite: {unnamed.get(name, f'the scenario {name}')} is new"
                continue
            for key in ("customer", "max_calls"):
                yield from _differs(key, getattr(old, key), getattr(entry, key))
            yield from _phrasing_differences(old, entry)
            yield from _shrank("k", old.trials, entry.trials)
            for key, digest in entry.hashes.items():
                if key == "scenario" and entry.extends(old):
                    continue
                if digest != old.hashes.get(key) and (key != "rows" or self.seed == new.seed):
                    yield f"suite: {_changed(key, unnamed.get(name, name))}"

    def mismatches(self, other: "Manifest") -> Iterator[Mismatch]:
        """What keeps the two runs' trials from being paired. Agents, sandboxes and k may differ."""
        for key in ("seed", "faults", "tools", "distractors", "persona", "judge"):
            yield from map(Mismatch, _differs(key, getattr(self, key), getattr(other, key)))
        for name in self.scenarios | other.scenarios:
            one, two = self.scenarios.get(name), other.scenarios.get(name)
            if not one or not two:
                yield Mismatch(f"the scenario {name} is only in the {'first' if one else 'second'}", name)
                continue
            for key in ("customer", "max_calls", "max_turns"):
                for text in _differs(key, getattr(one, key), getattr(two, key)):
                    yield Mismatch(text, name)
            for key in one.hashes | two.hashes:
                if key == "scenario" and (one.extends(two) or two.extends(one)):
                    continue
                if one.hashes.get(key) != two.hashes.get(key) and (key != "rows" or self.seed == other.seed):
                    yield Mismatch(_changed(key, name), name)
            for phrasing in sorted({*one.phrasings} ^ {*two.phrasings}):
                side = "first" if phrasing in one.phrasings else "second"
                added = phrasing in one.added_since(two) | two.added_since(one)
                yield Mismatch(f"the phrasing {phrasing} is only in the {side}", name, phrasing, added)


def _phrasing_differences(old: ScenarioEntry, new: ScenarioEntry) -> Iterator[str]:
    added = new.added_since(old)
    yield from _differs("phrasings", old.phrasings, [name for name in new.phrasings if name not in added])
    if old.pool is not None and new.pool is not None and old.openings:
        still = [name for name in new.pool if name in old.openings.texts]
        yield from _differs("phrasings drawn from", old.pool or old.phrasings, still or old.phrasings)


def _changed(hash_name: str, scenario: str) -> str:
    where = f" in {scenario}" if hash_name in ("scenario", "rows") else ""
    return f"the {hash_name} changed{where}"


def _differs(field: str, was: object, now: object) -> Iterator[str]:
    if was != now:
        yield f"{field}: was {was}, is now {now}"


def _shrank(field: str, was: int, now: int) -> Iterator[str]:
    if now < was:
        yield f"{field}: was {was}, is now {now} (it may only grow)"
