"""Holding an agent to an earlier run: to a baseline, which it must match, or just to the previous one."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from statewitness.analysis.comparison import Contrast, contrast
from statewitness.analysis.intervals import CONFIDENCE
from statewitness.analysis.pairing import pair_up, unpaired
from statewitness.analysis.run import Run
from statewitness.analysis.sides import Side, holdouts_of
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
    fell: bool = False
    """Whether some fall is shown, however small."""


class RegressionCheck:
    """A `previous` run only blocks a fall that is shown, unless the gate asks for a baseline."""

    def __init__(self, gate: Gate, run: Run, previous: Path | None, holdout: bool) -> None:
        self._gate, self._run, self._previous, self._holdout = gate, run, previous, holdout
        baseline = gate.baseline.run if gate.baseline else None
        if previous and baseline:
            raise BadInput(f"The gate has a baseline already, {baseline}. Leave out --previous.")
        self._earlier = Run(baseline) if baseline else None

    def of(self, exceptions: Exceptions) -> Regression:
        rule = self._gate.baseline
        if self._previous:
            found = self._against_previous(rule or Baseline(common=True), self._previous, exceptions)
            return found if rule else _only_if_decided(found)
        if not rule:
            return Regression()
        return self._against(rule, self._earlier, exceptions) if self._earlier else _undecided(NO_BASELINE)

    def _against_previous(self, rule: Baseline, path: Path, exceptions: Exceptions) -> Regression:
        if not path.exists():
            return _undecided(f"Not compared with a previous run: there is none at {path}.")
        try:
            self._earlier = self._earlier or Run(path)
            return self._against(rule, self._earlier, exceptions)
        except BadInput as error:
            why, *differences = (line.strip() for line in str(error).splitlines())
            listed = f" ({'; '.join(differences)})" if differences else ""
            return _undecided(f"Not compared with the previous run: {why}{listed}")

    def _against(self, rule: Baseline, earlier: Run, exceptions: Exceptions) -> Regression:
        run, sample, notes = self._run, exceptions.sample, []
        before, after = both_sides(rule, earlier, run.path, run.manifest, sample, self._holdout)
        allowed = (exceptions.lenient_baseline(before), exceptions.lenient.part(after.groups))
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
        if dropped := len(earlier.manifest.scenarios.keys() - sample.scenarios.keys()):
            notes.append(f"The baseline has {several(dropped, 'scenario')} that this run did not play.")
        if earlier.manifest.sweep and not run.manifest.sweep:
            notes.append("The baseline had a fault sweep, and this run has none.")
        changes = contrast(
            Side(f"{before.agent} in {earlier.path}", earlier, before, before),
            Side(sample.agent, run, after, sample),
            CONFIDENCE,
            set() if self._holdout else holdouts_of([earlier, run]),
        )
        result = with_exceptions(strict, lenient)
        fell = bool(lenient.estimate and lenient.estimate.within(self._gate.scope).high < 0)
        return Regression(
            [result.without_advice() if run.manifest.rerun_of else result], changes, notes, fell
        )


def _undecided(reason: str) -> Regression:
    return Regression([RuleResult("success", "baseline", "inconclusive", reason)])


def _only_if_decided(found: Regression) -> Regression:
    """An inconclusive rule becomes a note."""
    [result] = found.rules
    if result.verdict != "inconclusive":
        return found
    lead, margin = "", f"the margin of {abs(result.limit or 0) * 100:g} points"
    if found.fell:
        lead = f"Worse than the previous run. It does not block, as the fall may be within {margin}: "
    elif result.estimate:
        lead = f"Not shown to be worse than the previous run, but a fall beyond {margin} is possible: "
    return replace(found, rules=[], notes=[lead + result.reason, *found.notes])
