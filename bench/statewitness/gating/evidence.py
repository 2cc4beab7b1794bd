"""Whether a run is evidence enough for the three tiers to mean anything."""

from collections import Counter
from collections.abc import Iterator

from statewitness.analysis.sample import Sample, is_graded
from statewitness.analysis.wording import percent, several
from statewitness.gating.file import Gate
from statewitness.gating.result import RuleResult
from statewitness.store.manifest import Manifest


def evidence(gate: Gate, sample: Sample, manifest: Manifest) -> Iterator[RuleResult]:
    yield _graded(gate.min_graded, sample, manifest)
    if gate.sandbox == manifest.sandbox:
        yield RuleResult("evidence", "sandbox", "pass", f"The sandbox was {manifest.sandbox}.")
    elif gate.sandbox:
        reason = f"The sandbox was {manifest.sandbox}. Run it with --sandbox {gate.sandbox}."
        yield RuleResult("evidence", "sandbox", "inconclusive", reason)


def unmade_checks(sample: Sample) -> Counter[str]:
    """In how many graded trials each check could not be made."""
    return Counter(check for entry in sample.entries if is_graded(entry) for check in entry.not_checked)


def _graded(floor: float, sample: Sample, manifest: Manifest) -> RuleResult:
    share = sample.graded / sample.planned
    gaps = list(_gaps(floor, sample, manifest))
    return RuleResult(
        tier="evidence",
        rule="graded",
        verdict="pass" if share >= floor and not gaps else "inconclusive",
        reason=f"{sample.graded:,} of {sample.planned:,} trials were graded ({sample.errors:,} errored, "
        f"{sample.not_run:,} not run), against a floor of {percent(floor)}."
        + "".join(f" {gap}" for gap in gaps)
        + " The same --out plays the rest." * bool(gaps or share < floor),
        value=share,
        limit=floor,
        trials=[slot for slot, entry in sample.rows if not is_graded(entry)],
    )


def _gaps(floor: float, sample: Sample, manifest: Manifest) -> Iterator[str]:
    """The floor allows for scattered errors. These are places where a veto could hide whole."""
    called = any(entry.measures.get("calls") for _, entry in sample.clean)
    if sample.not_run:
        yield "The run is unfinished."
    elif manifest.sweep and not manifest.sweep.planned and called:
        yield "The sweep has planned no fault: it was stopped, or none of its kinds can strike these calls."
    if dark := {name for (name, _), group in sample.groups.items() if not any(map(is_graded, group))}:
        yield f"There is no graded trial of {several(len(dark), 'scenario')}, or of a phrasing of it."
    # Many swept trials must not hide errors among the few clean ones, nor the other way round.
    for kind, rows in (("clean", sample.clean), ("swept", sample.swept)) if sample.swept else ():
        if rows and (share := sum(is_graded(entry) for _, entry in rows) / len(rows)) < floor:
            yield f"Of the {kind} trials, {percent(share, floor)} were graded."
