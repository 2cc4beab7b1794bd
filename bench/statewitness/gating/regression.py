"""Holding an agent to an earlier run: to a baseline, which it must match, or just to the previous one."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from statewitness.analysis.comparison import Contrast, contrast
from statewitness.analysis.intervals import CONFIDENCE
from statewitness.analysis.pairing import pair_up, unpaired
from statewitness.analysis.run import Run
from statewitness.analysis.wording import several
from statewitness.gating.baseline import NO_BASELINE, both_sides
from statewitness.gating.exceptions import Exceptions
from statewitness.gating.file import Baseline, Gate
from statewitness.gating.result import RuleResult
from statewitness.gating.thresholds import against_baseline, with_exceptions
from statewitness_sandbox.errors import BadInput


@dataclass(frozen=True)
class Regression:
    rules: list[RuleResult] = field(default_factory=list)
    contrast: Contrast | None = None
    notes: list[str] = field(default_factory=list)


class RegressionCheck:
    """A `previous` run can block an agent that is shown to be worse. It never leaves a gate inconclusive."""

    def __init__(self, gate: Gate, run: Run, previous: Path | None, holdout: bool) -> None:
        self._gate, self._run, self._previous, self._holdout = gate, run, previous, holdout
        self._rule = gate.baseline
        if previous:
            if gate.baseline and gate.baseline.run:
                raise BadInput(f"The gate has a baseline already, {gate.baseline.run}. Leave out --previous.")
            self._rule = (gate.baseline or Baseline()).model_copy(
                update={"run": str(previous), "common": True}
            )
        self._earlier = Run(self._rule.run) if self._rule and self._rule.run and not previous else None

    def of(self, exceptions: Exceptions) -> Regression:
        if not self._rule:
            return Regression()
        if self._previous:
            return self._against_previous(self._rule, self._previous, exceptions)
        if not self._earlier:
            return Regression([RuleResult("success", "baseline", "inconclusive", NO_BASELINE)])
        return self._against(self._rule, self._earlier, exceptions)

    def _against_previous(self, rule: Baseline, path: Path, exceptions: Exceptions) -> Regression:
        if not path.exists():
            return Regression(notes=[f"Not compared with a previous run: there is none at {path}."])
        try:
            self._earlier = self._earlier or Run(path)
            found = self._against(rule, self._earlier, exceptions)
        except BadInput as error:
            why = str(error).partition("\n")[0]  # the rest may name holdout scenarios
            return Regression(notes=[f"Not compared with the previous run: {why}"])
        [result] = found.rules
        if result.verdict != "inconclusive":
            return found
        note = f"Shown neither to be worse than the previous run nor to be as good: {result.reason}"
        return replace(found, rules=[], notes=[note, *found.notes])

    def _against(self, rule: Baseline, earlier: Run, exceptions: Exceptions) -> Regression:
        sample, notes = exceptions.sample, []
        before, after = both_sides(rule, earlier, self._run.path, self._run.manifest, sample)
        allowed = (
            exceptions.lenient_baseline(self._gate.accept, before),
            exceptions.lenient.part(after.groups),
        )
        strict, lenient = (
            against_baseline(pair_up(*sides), rule.margin, self._gate.scope)
            for sides in ((before, after), allowed)
        )
        if apart := unpaired(before, after):
            notes.append(f"Not paired, as the baseline played another draw: {several(apart, 'trial')}.")
        if earlier.manifest.regrades:
            notes.append(f"The baseline was re-graded from {earlier.manifest.sources[-1]}.")
        if left_out := len(sample.scenarios) - len(after.scenarios):
            notes.append(f"The baseline is compared without {several(left_out, 'scenario')}.")
        names = (f"{before.agent} in {earlier.path}", sample.agent)
        changes = contrast(names, before, after, CONFIDENCE, self._holdout)
        if self._run.manifest.rerun_of:
            changes = changes.as_second_chance(loss_counts=False)
        return Regression([with_exceptions(strict, lenient)], changes, notes)
