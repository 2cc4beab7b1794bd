"""One agent's trials, added up against the plan. Every output takes its counts and rates from here."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from math import nan
from typing import Any, Literal

from statewitness.analysis.estimates import Tallies, Tally, pass_k_value
from statewitness.analysis.readers import NAME_A_READER
from statewitness.analysis.resilience import Resilience
from statewitness.analysis.rewards import Rewards
from statewitness.analysis.summary import Group, Role, TrialSummary, UsageValues, add_usage, as_usage
from statewitness.analysis.wording import several
from statewitness.core.record import Harm
from statewitness.core.usage import Usage
from statewitness.store.manifest import Manifest, ScenarioEntry
from statewitness.store.sweep_entry import CoverEntry

Success = Literal["pass", "task_done"]


@dataclass(frozen=True)
class Plan:
    """The trials that one agent should have."""

    agent: str
    calibration: bool
    scenarios: Mapping[str, ScenarioEntry]
    clean: Mapping[Group, int]
    swept: int
    cover: CoverEntry | None = None
    """None unless the sweep is a covering one."""

    @classmethod
    def of(cls, manifest: Manifest, agent: str) -> "Plan":
        plans, swept = manifest.scenarios, manifest.sweep.planned.get(agent, 0) if manifest.sweep else 0
        clean = {(name, phrasing): plan.trials for name, plan in plans.items() for phrasing in plan.phrasings}
        sweep = manifest.sweep
        cover = sweep.covers.get(agent, CoverEntry()) if sweep and sweep.cover else None
        return cls(agent, manifest.agents[agent].calibration, plans, clean, swept, cover)


@dataclass
class GroupCounts:
    """Of the clean trials of one phrasing of one scenario. `passed` and `task_done` omit excused ones."""

    planned: int = 0
    graded: int = 0
    errors: int = 0
    excused: int = 0
    passed: int = 0
    task_done: int = 0

    def add(self, trial: TrialSummary) -> None:
        self.graded += trial.graded
        self.errors += not trial.graded
        self.excused += trial.excused
        if trial.graded and not trial.excused:
            self.passed += trial.passed
            self.task_done += trial.task_done


@dataclass
class Totals:
    """One agent's results. A trial that errored or was not run counts as one that did not pass."""

    agent: str
    calibration: bool
    customers: list[str]
    groups: dict[Group, GroupCounts] = field(repr=False)
    planned: int = 0
    graded: int = 0
    errors: int = 0
    diverged: int = 0
    needs_reader: int = 0
    """Those of the errors in which the rules could not follow the agent."""
    swept: int = 0
    passed: int = 0
    excused: int = 0
    """Those of the passed trials that had no defence."""
    passed_after_error: int = 0
    """Those of the passed trials that were played again because an earlier attempt errored."""
    causes: Counter[str] = field(default_factory=Counter)
    """How many trials failed or errored, by their worst finding or their ending."""
    harm: Harm = field(default_factory=Harm)
    faults: Resilience = field(default_factory=Resilience)
    rewards: Rewards = field(default_factory=Rewards)
    _usage: dict[Role, UsageValues] = field(default_factory=dict, repr=False)
    _conversations: set[tuple[str, str, str | int]] = field(default_factory=set, repr=False)

    @classmethod
    def of(cls, plan: Plan, trials: Iterable[TrialSummary]) -> "Totals":
        """Reads the trials once and keeps none of them, so a run of any size is scored in the same memory."""
        groups = defaultdict(GroupCounts, {group: GroupCounts(n) for group, n in plan.clean.items()})
        customers = sorted({each.customer for each in plan.scenarios.values()})
        score = cls(plan.agent, plan.calibration, customers, groups)
        if plan.cover:
            score.faults.rate_only({slot for slot in plan.cover.sample if slot[1] in plan.scenarios})
        for trial in trials:
            score._add(trial, plan.scenarios[trial.scenario])
        score.planned = sum(counts.planned for counts in groups.values()) + max(plan.swept, score.swept)
        score.faults.swept_not_run = max(plan.swept - score.swept, 0)
        for (name, _), counts in groups.items():
            if plan.scenarios[name].faulted and not plan.cover:
                score.faults.add_ungraded(name, counts.planned - counts.graded - counts.errors)
        return score

    def _add(self, trial: TrialSummary, plan: ScenarioEntry) -> None:
        self.graded += trial.graded
        self.errors += not trial.graded
        self.diverged += trial.ending == "diverged"
        self.needs_reader += trial.needs_reader
        self.swept += trial.swept
        self.passed += trial.passed
        self.excused += trial.excused
        if not trial.swept:
            counts = self.groups[trial.group]
            counts.planned = max(counts.planned, trial.slot[3] + 1)
            counts.add(trial)
        if trial.graded and not trial.swept:
            # A recording brings its own customer.
            opening = trial.slot[3] if plan.customer == "recorded" else trial.phrasing
            self._conversations.add((trial.scenario, trial.rows_hash, opening))
        self.rewards.add(trial)
        self.passed_after_error += trial.passed and trial.attempt > 0
        if not trial.passed:
            self.causes[trial.failure] += 1
        if trial.at_risk_cents or trial.underpaid_cents or trial.currency != self.harm.currency:
            self.harm = Harm.total([self.harm, trial.harm])
        for role, values in trial.usage_values.items():
            self._usage[role] = add_usage(self._usage[role], values) if role in self._usage else values
        if trial.faults or trial.swept or plan.faulted:
            self.faults.add(trial)

    @property
    def not_run(self) -> int:
        return self.planned - self.graded - self.errors

    @property
    def left_to_play(self) -> int:
        """What a plain resume would play."""
        return self.planned - self.graded - self.needs_reader

    @property
    def conversations(self) -> int:
        """How many of the graded clean trials differ in their starting rows or their phrasing."""
        return len(self._conversations)

    @property
    def caveats(self) -> list[str]:
        """What any output must say beside these figures."""
        lines, clean = [], sum(counts.graded for counts in self.groups.values())
        if self.conversations < clean:
            lines.append(
                f"{several(self.conversations, 'distinct conversation')} in {several(clean, 'graded trial')}"
                f"{', the sweep apart' if self.swept else ''}: the rest repeat the same rows and phrasing."
            )
        if self.faults.sampled is not None and self.swept:
            lines.append(
                "The sweep was a covering one. Rates under faults are of the "
                f"{several(self.faults.sampled, 'trial')} drawn at random, not of those chosen for risk."
            )
        if self.passed_after_error:
            lines.append(f"{several(self.passed_after_error, 'trial')} passed only after an error.")
        if self.needs_reader:
            lines.append(
                f"The rules could not follow the agent in {several(self.needs_reader, 'trial')}. "
                f"Those count as not passed, and only a run with a reader plays them again. {NAME_A_READER}"
            )
        if self.rewards.trials:
            lines.append(str(self.rewards))
        return lines

    @property
    def resilience(self) -> Resilience | None:
        """None if no graded trial had a fault."""
        return self.faults if self.faults.graded else None

    @property
    def usage(self) -> Usage | None:
        return self.usage_of("agent")

    @property
    def saved(self) -> Usage | None:
        return self.usage_of("saved")

    def usage_of(self, role: Role) -> Usage | None:
        return as_usage(self._usage.get(role))

    @cached_property
    def pass_k(self) -> dict[int, float]:
        """The chance that k clean trials of a scenario all pass, averaged over scenarios.

        Excused trials are left out, and it is NaN where that leaves a scenario fewer than k.
        """
        return self._curve("pass")

    @cached_property
    def task_done_k(self) -> dict[int, float]:
        return self._curve("task_done")

    @property
    def most_k(self) -> int:
        return min(counts.planned for counts in self.groups.values())

    def rate(self, k: int, success: Success = "pass") -> float:
        """One point of `pass_k` or `task_done_k`."""
        return nan if (value := pass_k_value(self.tallies(success), k)) is None else value

    def _curve(self, success: Success) -> dict[int, float]:
        return {k: self.rate(k, success) for k in range(1, self.most_k + 1)}

    def tallies(self, success: Success = "pass", groups: Iterable[Group] | None = None) -> Tallies:
        """What pass^k is estimated from, for these groups or for all."""
        return tallies_of(
            self.groups if groups is None else {each: self.groups[each] for each in groups}, success
        )


def tallies_of(groups: Mapping[Group, GroupCounts], success: Success = "pass") -> Tallies:
    tallies = defaultdict(list)
    for (scenario, _), counts in groups.items():
        if trials := counts.planned - counts.excused:
            successes = counts.passed if success == "pass" else counts.task_done
            tallies[scenario].append(Tally(successes, trials, counts.planned - counts.graded))
    return dict(tallies)


@dataclass(frozen=True)
class Score:
    """The public view of one agent's `Totals`: plain fields, so that a list of them makes a table."""

    agent: str
    calibration: bool
    customers: list[str]
    planned: int
    graded: int
    errors: int
    passed: int
    pass_k: dict[int, float]
    task_done_k: dict[int, float]
    causes: dict[str, int]
    harm: Harm
    resilience: Resilience | None
    usage: Usage | None
    saved: Usage | None
    conversations: int
    passed_after_error: int
    needs_reader: int

    @classmethod
    def of(cls, totals: Totals) -> "Score":
        values: dict[str, Any] = {each.name: getattr(totals, each.name) for each in fields(cls)}
        values["causes"] = dict(totals.causes.most_common())
        return cls(**values)

    @property
    def not_run(self) -> int:
        return self.planned - self.graded - self.errors
