"""Whether a run is complete enough for the gate's three stages to be trusted."""

from collections import Counter
from collections.abc import Iterator

from statewitness.analysis.readers import NAME_A_READER, WORDS
from statewitness.analysis.sample import Sample
from statewitness.analysis.wording import percent, several
from statewitness.gating.certification import Certification
from statewitness.gating.file import Gate
from statewitness.gating.result import RuleResult
from statewitness.store.manifest import Manifest

NOT_A_RERUN = "not a rerun"


def evidence(gate: Gate, sample: Sample, manifest: Manifest) -> Iterator[RuleResult]:
    yield _graded(gate.min_graded, sample, manifest)
    if manifest.rerun_of:
        reason = (
            f"This run played again only what did not pass in {manifest.rerun_of} (--failed). "
            "A second chance never passes a gate. Run the whole suite afresh, without --failed."
        )
        yield RuleResult("evidence", NOT_A_RERUN, "inconclusive", reason)
    if manifest.graded_too_soon:
        yield RuleResult("evidence", "all changes seen", "inconclusive", manifest.graded_too_soon)
    if gate.sandbox == manifest.sandbox:
        yield RuleResult("evidence", "sandbox", "pass", f"The sandbox was {manifest.sandbox}.")
    elif gate.sandbox:
        reason = f"The sandbox was {manifest.sandbox}. Run it with --sandbox {gate.sandbox}."
        yield RuleResult("evidence", "sandbox", "inconclusive", reason)


def certification_rules(gate: Gate, sample: Sample, certification: Certification) -> Iterator[RuleResult]:
    """A gate allows for a few errors. A certificate does not, since the same command plays them again."""
    if certification.outdated:
        reason = "The suite has changed since its audit. Certify again, with this folder as --out."
        yield RuleResult("evidence", "audit", "inconclusive", reason)
    else:
        yield RuleResult("evidence", "audit", "pass", certification.audit)
    if gaps := [check for check in certification.checks if check.is_gap]:
        names = ", ".join(dict.fromkeys(gap.check for gap in gaps if gap.check not in gate.accept.unchecked))
        if names:
            reason = (
                f"The audit could not show that these checks work: {names}. "
                "`statewitness audit` says what to declare. "
                "To release without one, name it under accept.unchecked in the gate file."
            )
        else:
            reason = f"The gate accepts going without {', '.join(dict.fromkeys(gap.check for gap in gaps))}."
        yield RuleResult("evidence", "checks work", "inconclusive" if names else "pass", reason)
    left = sample.score.left_to_play
    reason = (
        f"{several(left, 'trial')} errored or did not run. The same --out plays the rest."
        if left
        else "No trial is left to play."
    )
    yield RuleResult("evidence", "finished", "inconclusive" if left else "pass", reason, left, 0)


def unmade_checks(sample: Sample) -> Counter[str]:
    """In how many graded trials each check could not be made. The words have a rule of their own."""
    unmade = (check for trial in sample.trials if trial.graded for check in trial.not_checked)
    return Counter(check for check in unmade if check != WORDS)


def _graded(floor: float, sample: Sample, manifest: Manifest) -> RuleResult:
    score = sample.score
    share, gaps = score.graded / score.planned, list(_gaps(floor, sample, manifest))
    reason = (
        f"{score.graded:,} of {score.planned:,} trials were graded ({score.errors:,} errored, "
        f"{score.not_run:,} not run), against a floor of {percent(floor)}."
    )
    enough = share >= floor and not gaps
    advice = ["The same --out plays the rest."] if score.left_to_play or not score.needs_reader else []
    if score.needs_reader:
        advice.append(f"The rules could not follow the agent in {score.needs_reader:,}. {NAME_A_READER}")
    return RuleResult(
        tier="evidence",
        rule="graded",
        verdict="pass" if enough else "inconclusive",
        reason=reason if enough else " ".join([reason, *gaps, *advice]),
        value=share,
        limit=floor,
        trials=[trial.slot for trial in sample.trials if not trial.graded],
    )


def _gaps(floor: float, sample: Sample, manifest: Manifest) -> Iterator[str]:
    """The floor allows for scattered errors. These gaps are large enough to hide a veto."""
    called = any(trial.measures.get("calls") for trial in sample.clean)
    if sample.score.not_run:
        yield "The run is unfinished."
    elif manifest.sweep and not manifest.sweep.planned and called:
        yield "The sweep has planned no fault: it was stopped, or none of its kinds can strike these calls."
    if ungraded := {name for (name, _), counts in sample.score.groups.items() if not counts.graded}:
        yield f"There is no graded trial of {several(len(ungraded), 'scenario')}, or of a phrasing of it."
    # Many swept trials must not hide errors among the few clean ones, nor the other way round.
    for kind, trials in (("clean", sample.clean), ("swept", sample.swept)) if sample.swept else ():
        if trials and (share := sum(trial.graded for trial in trials) / len(trials)) < floor:
            yield f"Of the {kind} trials, {percent(share, floor)} were graded."
