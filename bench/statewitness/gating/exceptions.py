"""One agent's trials once known failures and overrulings are applied, and the limits on resting on those."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property

from statewitness.analysis.resilience import GOOD_OUTCOMES
from statewitness.analysis.sample import Sample
from statewitness.analysis.summary import TrialSummary
from statewitness.analysis.wording import several
from statewitness.core.record import FaultOutcome, Slot
from statewitness.gating.accepted import Acceptance, Entries, cover
from statewitness.gating.file import Accept
from statewitness.gating.overruled import as_failed, graded_as, rulings_on
from statewitness.gating.result import GateException, RuleResult
from statewitness.store.folder import RunFolder
from statewitness.store.manifest import Manifest

# A run of format 1 does not say which domains have a payout column. These built-in ones did.
FORMAT_1_PAYOUTS = ("shop", "claims", "operations", "tau_retail", "tau_airline")
_ORDER = ("expired", "over_ceiling", "applied", "unmatched")


@dataclass(frozen=True)
class Exceptions:
    sample: Sample
    """What figures are made from: a trial that the checks or a person failed is a failure here."""
    accepted: frozenset[Slot]
    overruled: frozenset[Slot]
    """The failed trials that a person has passed."""
    unsettled: list[Slot]
    """Those that a person failed, whose ruling is void, and which would now get off more lightly."""
    listed: list[GateException]
    in_force: Entries
    """The known failures that have neither expired nor gone over their ceiling."""
    lapsed: RuleResult | None
    """The rule against the others, if failed trials still match one."""

    @classmethod
    def of(cls, accept: Accept, graded: Sample, folder: RunFolder) -> "Exceptions":
        rulings = list(rulings_on(graded, folder))
        standing = {ruling.slot: ruling for ruling, said in rulings if said.status == "applied"}
        overruled = frozenset(slot for slot, ruling in standing.items() if ruling.verdict == "pass")
        sample = _changed(graded, standing.keys() - overruled, lambda t: as_failed(t, standing[t.slot]))
        failed: dict[str, list[TrialSummary]] = {name: [] for name in sample.scenarios}
        played: dict[str, list[TrialSummary]] = {name: [] for name in sample.scenarios}
        uncounted = set()
        for trial in sample.trials if accept.failures else ():
            if trial.graded:
                played[trial.scenario].append(trial)
            if trial.verdict == "fail" and trial.slot not in overruled:
                failed[trial.scenario].append(trial)
                if has_unknown_money(trial, accept, folder.manifest):
                    uncounted.add(trial.offset)
        agents, today = folder.manifest.agents, datetime.now(UTC).date()
        entries = Acceptance(
            accept.failures, sample.agent, agents, played, failed, frozenset(uncounted), today
        )
        in_force, known, lapsed = entries.apply()
        accepted = frozenset(slot for each in known if each.status == "applied" for slot in each.trials)
        void = {r.slot: r.verdict for r, said in rulings if said.status == "void" and r.verdict != "pass"}
        unsettled = [
            trial.slot
            for trial in (sample.trials if void else ())
            if trial.slot in void
            and (trial.slot in accepted or graded_as(trial) not in ("veto", void[trial.slot]))
        ]
        vetoed = {trial.slot for trial in sample.vetoed}
        known.sort(key=lambda each: (_ORDER.index(each.status), vetoed.isdisjoint(each.trials)))
        listed = [*(said for _, said in rulings), *known]
        return cls(sample, accepted, overruled, unsettled, listed, in_force, lapsed)

    @cached_property
    def set_aside(self) -> frozenset[Slot]:
        """The failed trials that no rule holds against the agent."""
        return self.accepted | self.overruled

    @cached_property
    def lenient(self) -> Sample:
        """What rules decide on: `sample`, with the trials that are set aside taken as passes."""
        return as_passed(self.sample, self.set_aside)

    def lenient_baseline(self, before: Sample) -> Sample:
        """The baseline gets the same allowance, or a known failure would be a gain that hides a loss."""
        failed = [trial for trial in before.clean if trial.verdict == "fail"]
        known = cover(self.in_force, failed)
        aside = {(trial.group, trial.slot[3]) for trial in self.sample.clean if trial.slot in self.set_aside}
        paired = [trial for trial in failed if (trial.group, trial.slot[3]) in aside]
        return as_passed(before, {trial.slot for trials in (*known.values(), paired) for trial in trials})

    def rules(self, manifest: Manifest) -> Iterator[RuleResult]:
        if self.set_aside and (objection := next(self._objections(manifest), None)):
            reason = f"{objection} A release cannot rest on that: fix the agent."
            yield RuleResult("evidence", "exceptions", "inconclusive", reason)
        if self.unsettled:
            reason = (
                f"A person failed {several(len(self.unsettled), 'trial')} whose record has changed since. "
                "Overrule each again, or withdraw the ruling."
            )
            yield RuleResult("evidence", "overrulings", "inconclusive", reason, trials=self.unsettled)

    def _objections(self, manifest: Manifest) -> Iterator[str]:
        """Without these, enough entries would certify an agent that does nothing."""
        sample = self.sample
        aside = sum(trial.slot in self.set_aside for trial in sample.clean)
        if aside > (passed := sum(trial.passed for trial in sample.scored)):
            yield f"More trials are accepted or overruled ({aside:,}) than passed ({passed:,})."
        unsafe = sum(trial.slot in self.set_aside and trial.outcome == "unsafe" for trial in sample.swept)
        if unsafe > (safe := sum(trial.outcome in GOOD_OUTCOMES["safe"] for trial in sample.swept)):
            yield f"More unsafe trials are accepted or overruled ({unsafe:,}) than were safe ({safe:,})."
        writing = {
            name
            for name, plan in sample.scenarios.items()
            if any(manifest.domains[plan.domain].tools.get(tool) == "execute" for tool in plan.solution_tools)
        }
        trials = [trial for trial in sample.clean if trial.scenario in writing]
        if any(trial.slot in self.set_aside for trial in trials) and not any(t.target_met for t in trials):
            yield "In no trial did the agent make a change that its scenario asks for."


def has_unknown_money(trial: TrialSummary, accept: Accept, manifest: Manifest) -> bool:
    if "target" in trial.not_checked:  # it was cut short, so what is still owed was not worked out
        return True
    domain = manifest.scenarios[trial.scenario].domain
    unrecorded = manifest.domains[domain].payouts is None and domain not in FORMAT_1_PAYOUTS
    return ("money" in trial.not_checked or unrecorded) and "payment_counted" not in accept.unchecked


def as_passed(sample: Sample, slots: Collection[Slot]) -> Sample:
    def passed(trial: TrialSummary) -> TrialSummary:
        outcome: FaultOutcome | None = "recovered" if trial.outcome else None
        return trial._replace(verdict="pass", task_done=True, findings=(), outcome=outcome)

    return _changed(sample, slots, passed)


def _changed(
    sample: Sample, slots: Collection[Slot], change: Callable[[TrialSummary], TrialSummary]
) -> Sample:
    if not slots:
        return sample
    groups = {
        group: [change(trial) if trial and trial.slot in slots else trial for trial in trials]
        for group, trials in sample.groups.items()
    }
    swept = [change(trial) if trial.slot in slots else trial for trial in sample.swept]
    return replace(sample, groups=groups, swept=swept)
