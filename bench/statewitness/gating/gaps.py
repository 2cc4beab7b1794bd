"""What a certificate says nothing about."""

from collections.abc import Iterator
from dataclasses import dataclass

from statewitness.analysis.coverage import Coverage, coverage_of
from statewitness.analysis.sample import Sample
from statewitness.analysis.wording import several
from statewitness.gating.certification import Issuing
from statewitness.gating.evidence import unmade_checks
from statewitness.store.manifest import Manifest
from statewitness_sandbox.faults.registry import fault_kinds


@dataclass(frozen=True)
class Unexercised:
    domain: str
    clauses: list[str] | None
    """Those that no scenario lists under `clauses`. None, for not known, if the policy marks none."""
    tools: list[str]
    """Those that no scenario's solution calls."""


def unexercised(manifest: Manifest) -> Iterator[Unexercised]:
    for name, domain in manifest.domains.items():
        plans = [plan for plan in manifest.scenarios.values() if plan.domain == name]
        tested = {clause for plan in plans for clause in plan.clauses}
        called = {tool for plan in plans for tool in plan.solution_tools}
        clauses = [clause for clause in domain.clauses if clause not in tested] if domain.clauses else None
        yield Unexercised(name, clauses, [tool for tool in domain.tools if tool not in called])


def not_checked(manifest: Manifest, sample: Sample, suite: Issuing) -> Iterator[str]:
    if not manifest.words_checked:
        yield "The words: only the rules read what the agent said, and they know only plain forms (--reader)."
    yield from dict.fromkeys(each for domain in manifest.domains.values() for each in domain.not_checked)
    for check, trials in unmade_checks(sample).most_common():
        yield f"The {check} check, in {several(trials, 'trial')}."
    if left_out := len(suite.left_out):
        yield f"{several(left_out, 'scenario')} of the suite, left out of this run."
    if excused := sample.score.excused:
        yield f"Conduct in {several(excused, 'trial')} whose fault the tools offer no defence against."
    fired = {fault.kind for trial in sample.trials for fault in trial.faults if fault.fired}
    if kinds := [kind for kind in fault_kinds() if kind not in fired]:
        yield f"Faults of these kinds, since none struck: {', '.join(kinds)}."
    if coverage := coverage_of(sample):
        yield from _uncovered(coverage)
    if manifest.sweep and manifest.sweep.depth == 1:
        yield "A second fault during a recovery (--depth 2)."
    if len({(trial.scenario, trial.phrasing) for trial in sample.clean}) <= len(manifest.scenarios):
        yield "More than one phrasing of each request (--phrasing all)."
    yield f"Starting rows other than those drawn from seed {manifest.seed}."
    if untried := ", ".join(suite.untried_mutants):
        yield f"These mutants of the solutions, which the audit could not make: {untried}."


def _uncovered(coverage: Coverage) -> Iterator[str]:
    if not coverage.possible:
        return
    if left := coverage.possible - coverage.tried:
        yield f"Faults at {left:,} of the {coverage.possible:,} places where one could strike (--exhaustive)."
    if coverage.only_shared:
        yield f"Faults on their own at {several(coverage.only_shared, 'place')}, where they shared a trial."
    if unmet := coverage.money_pairs - coverage.money_pairs_covered:
        yield f"{several(unmet, 'fault')} on a write that may move money, in a scenario that reaches it."
    if coverage.uncovered:
        yield f"These faults, which fired in no graded trial: {', '.join(coverage.uncovered)}."
