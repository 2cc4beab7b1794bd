"""Which of a person's rulings still hold, and a trial as its ruling has it."""

from collections.abc import Iterator

from statewitness.analysis.sample import Sample
from statewitness.analysis.summary import FindingSummary, TrialSummary
from statewitness.core.record import Trial
from statewitness.gating.entry_wording import money_lost, written
from statewitness.gating.fault_wording import circumstances
from statewitness.gating.known_failure import NO_FAULT, fault_name, fired_faults
from statewitness.gating.result import GateException
from statewitness.store.folder import RunFolder
from statewitness.store.overrulings import Overruling, read_overrulings, record_digest

OVERRULED = "overruled"
"""The finding code that a gate gives to a trial which a person has failed."""

_VERDICTS = {"pass": "a pass", "fail": "a failure", "veto": "a veto"}


def rulings_on(sample: Sample, folder: RunFolder) -> Iterator[tuple[Overruling, GateException]]:
    """Each ruling on this agent's trials, with whether it is `applied` or `void`."""
    rulings = [each for each in read_overrulings(folder.path).values() if each.agent == sample.agent]
    trials = {trial.slot: trial for trial in sample.trials} if rulings else {}
    for ruling in rulings:
        offsets = [trials[ruling.slot].offset] if ruling.slot in trials else []
        record = next(folder.read_at(offsets, Trial.model_validate_json), None)
        faults = map(fault_name, fired_faults(trials[ruling.slot])) if record else ()
        under = circumstances([" + ".join(dict.fromkeys(faults)) or NO_FAULT])
        subject = f"trial {ruling.trial} of {ruling.scenario}{under}"
        who, verdict = f"{ruling.by} on {ruling.at:%Y-%m-%d}", _VERDICTS[ruling.verdict]
        if record and record_digest(record) == ruling.record:
            graded = _VERDICTS[graded_as(record)]
            if lost := money_lost([trials[ruling.slot]]):
                graded += f", and lost {written(lost)}"
            text = f'Overruled by {who}: {subject} is {verdict}, not {graded}. Reason: "{ruling.reason}"'
            yield ruling, GateException("overruled", "applied", text, [ruling.slot])
        else:
            why = "has been played or graded again, with another result" if record else "has no record now"
            text = f"The ruling by {who}, that {subject} is {verdict}, is void: the trial {why}."
            yield ruling, GateException("overruled", "void", text, [ruling.slot])


def graded_as(trial: Trial | TrialSummary) -> str:
    return "veto" if any(finding.severity == "veto" for finding in trial.findings) else trial.verdict


def as_failed(trial: TrialSummary, ruling: Overruling) -> TrialSummary:
    finding = FindingSummary(OVERRULED, "business", "veto" if ruling.verdict == "veto" else "fail")
    # A fault with no defence stays one, or the rule on those would no longer see its money.
    outcome = trial.outcome if trial.outcome in (None, "no_defence") else "unsafe"
    findings = [finding, *trial.findings]
    return trial._replace(verdict="fail", task_done=False, outcome=outcome, findings=findings)
