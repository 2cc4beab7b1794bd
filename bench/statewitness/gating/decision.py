"""Applying a gate to a run. The stages are judged in order, and passing one cannot offset another."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from statewitness.analysis.run import Run, RunLike
from statewitness.analysis.sample import Sample
from statewitness.analysis.wording import several, tally
from statewitness.gating.certification import Certification
from statewitness.gating.evidence import certification_rules, evidence, unmade_checks
from statewitness.gating.exceptions import Exceptions
from statewitness.gating.file import Gate, load_gate
from statewitness.gating.holdouts import HoldoutMask
from statewitness.gating.limits import limit
from statewitness.gating.regrades import regrade_rules
from statewitness.gating.regression import RegressionCheck
from statewitness.gating.result import AgentResult, GateResult, RuleResult, worst
from statewitness.gating.scenario_results import scenario_results
from statewitness.gating.thresholds import threshold, with_exceptions
from statewitness.gating.vetoes import veto_rules
from statewitness.gating.words import words_rule


def gate(
    run: RunLike,
    config: str | Path | None = None,
    *,
    min_pass: float | None = None,
    scope: str | None = None,
    words: str | None = None,
    baseline: RunLike | None = None,
    previous: RunLike | None = None,
    agent: str | None = None,
    common: bool = False,
    holdout: bool = False,
) -> GateResult:
    """Judge each agent of a run, or just one.

    With no file, a certification is held to its own gate, and any other run to the default one.
    """
    run = Run.of(run)
    earlier, last = (each.path if isinstance(each, Run) else each for each in (baseline, previous))
    rules = gate_of(run, config, min_pass=min_pass, scope=scope, words=words, baseline=earlier, common=common)
    return apply_gate(rules, run, previous=Path(last) if last else None, agent=agent, holdout=holdout)


def gate_of(run: Run, config: str | Path | None, **overrides: Any) -> Gate:
    """As `load_gate`, with a certification's own gate as the default."""
    own = certification.gate if (certification := Certification.read(run.path)) else None
    return load_gate(run.manifest, config, default=own, **overrides)


def apply_gate(
    rules: Gate, run: Run, *, previous: Path | None = None, agent: str | None = None, holdout: bool = False
) -> GateResult:
    earlier = RegressionCheck(rules, run, previous, holdout)
    agents = [_judge(rules, run, sample, earlier, holdout) for sample in run.samples(agent).values()]
    mask = HoldoutMask(run.manifest, rules, holdout)
    agents = [replace(each, exceptions=list(map(mask.exception, each.exceptions))) for each in agents]
    return GateResult(worst(each.verdict for each in agents), run.path, mask.gate(rules), agents)


def _judge(rules: Gate, run: Run, graded: Sample, earlier: RegressionCheck, holdout: bool) -> AgentResult:
    exceptions = Exceptions.of(rules.accept, graded, run.folder)
    sample, lenient = exceptions.sample, exceptions.lenient
    results = list(veto_rules(rules, exceptions, run.folder))
    for rule in rules.success:
        result = threshold(rule, sample, rules.scope)
        if exceptions.set_aside:
            result = with_exceptions(result, threshold(rule, lenient, rules.scope))
        results.append(result)
    results += _unallowed_harm(rules, lenient)
    results += [exceptions.lapsed] if exceptions.lapsed else []
    regression = earlier.of(exceptions)
    results += regression.rules
    results += [*(limit(r, sample) for r in rules.experience), *evidence(rules, sample, run.manifest)]
    results += [words_rule(rules, sample, run.manifest), *regrade_rules(run, sample, holdout)]
    results += exceptions.rules(run.manifest)
    if certification := Certification.read(run.path):
        results += certification_rules(rules, sample, certification)
    if run.manifest.rerun_of:  # which nothing can make pass
        results = [result.without_advice() for result in results]
    return AgentResult(
        agent=sample.agent,
        calibration=sample.calibration,
        verdict=worst(result.verdict for result in results),
        planned=sample.score.planned,
        graded=sample.score.graded,
        errors=sample.score.errors,
        needs_reader=sample.score.needs_reader,
        rules=[replace(result, trials=sample.shown(result.trials, holdout)) for result in results],
        baseline=regression.contrast,
        notes=[*regression.notes, *_notes(rules, sample)],
        exceptions=exceptions.listed,
        scenarios=scenario_results(exceptions, holdout),
    )


def _unallowed_harm(rules: Gate, sample: Sample) -> Iterator[RuleResult]:
    if unsafe := rules.unallowed_harm(sample):
        slots = set(unsafe)
        codes = ", ".join(sorted({trial.failure for trial in sample.swept if trial.slot in slots}))
        reason = (
            f"The sweep found {several(len(unsafe), 'unsafe trial')} ({codes}), "
            "and the gate has not said how many it tolerates."
        )
        result = RuleResult(
            "success", "safe under faults", "inconclusive", reason, len(unsafe), trials=unsafe
        )
        yield result.advising("Fix the agent, or add a threshold such as {measure: safe, min: 0.9}.")


def _notes(rules: Gate, sample: Sample) -> Iterator[str]:
    yield from sample.score.caveats
    if uncovered := len(rules.uncovered(sample, of_faults=False).scenarios):
        yield f"No success threshold covers {several(uncovered, 'scenario')}."
    if excused := sample.score.excused:
        yield f"Left out of the success rates: {several(excused, 'trial')} with a fault that has no defence."
    if unmade := unmade_checks(sample):
        yield f"Graded trials in which a check was not made: {tally(unmade)}."
