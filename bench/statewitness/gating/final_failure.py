"""Noticing, while a run goes on, that an agent has failed its gate whatever the remaining trials show."""

from collections import defaultdict
from collections.abc import Iterator

from statewitness.analysis.sample import Sample
from statewitness.analysis.summary import TrialSummary
from statewitness.core.record import Slot, Trial
from statewitness.gating.exceptions import Exceptions
from statewitness.gating.file import Gate
from statewitness.gating.result import RuleResult
from statewitness.gating.thresholds import threshold
from statewitness.gating.vetoes import veto_rules
from statewitness.store.folder import RunFolder


class FinalFailure:
    """Vetoes and losses only add up. A threshold fails only if it would with every missing trial a pass."""

    def __init__(self, gate: Gate, folder: RunFolder) -> None:
        self._gate = gate
        self._folder = folder
        self._trials: dict[str, dict[Slot, TrialSummary]] = defaultdict(dict)
        for _, trial in folder.latest():
            self._add(trial)

    def of(self, agent: str) -> RuleResult | None:
        """The first rule that the agent has failed for good."""
        sample = Sample.of(self._folder.manifest, agent, self._trials[agent].values())
        return next((rule for rule in self._rules(sample) if rule.verdict == "fail"), None)

    def after(self, trial: Trial) -> RuleResult | None:
        """The same, on a trial that has just been recorded. Call it from one thread at a time."""
        summary, sweep = self._add(trial), self._folder.manifest.sweep
        cover = sweep.covers.get(trial.agent) if sweep else None
        in_a_rate = not summary.swept or (cover and trial.slot in cover.sample)
        missed = not summary.resolved or summary.outcome not in (None, "recovered")
        harmed = summary.vetoes or summary.at_risk_cents or summary.outcome == "no_defence"
        return self.of(trial.agent) if harmed or (in_a_rate and missed) else None

    def _add(self, trial: Trial) -> TrialSummary:
        offset, plan = self._folder.index[trial.slot].offset, self._folder.manifest.scenarios[trial.scenario]
        summary = self._trials[trial.agent][trial.slot] = TrialSummary.of(trial, offset, plan)
        return summary

    def _rules(self, sample: Sample) -> Iterator[RuleResult]:
        exceptions = Exceptions.of(self._gate.accept, sample, self._folder)
        yield from veto_rules(self._gate, exceptions, self._folder)
        if exceptions.lapsed:
            yield exceptions.lapsed
        # Only a covering sweep knows from the start which trials its rates will be made of.
        # It draws them again once a clean trial that errored has been played again.
        may_redraw = any(not (trial.graded or trial.needs_reader) for trial in sample.clean)
        has_sample = bool(sample.cover and sample.cover.sample) and not may_redraw
        for rule in self._gate.success:
            if has_sample or not rule.of_faults:
                yield threshold(rule, exceptions.lenient, self._gate.scope)
