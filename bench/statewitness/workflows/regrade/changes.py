"""How a trial's verdict changed, and why."""

from statewitness.core.finding import Finding
from statewitness.core.record import Trial, VerdictChange


def verdict_change(before: Trial, after: Trial, regrade: int) -> VerdictChange | None:
    """A veto and the outcome under faults count as part of the verdict, since a gate decides by them."""
    if _verdict(before) == _verdict(after):
        return None
    then, now = _against(before), _against(after)
    reasons = [f"now {text}" for text in now if text not in then]
    reasons += [f"no longer {text}" for text in then if text not in now]
    if erred := next((each for each in (after, before) if each.verdict == "error"), None):
        cause = (erred.detail or "").strip().rpartition("\n")[2]
        reasons.insert(0, f"{'now' if erred is after else 'no longer'} {erred.ending}: {cause}")
    reasons = reasons or ["the same findings, under other rules for faults"]
    return VerdictChange(regrade=regrade, before=_verdict(before), after=_verdict(after), reasons=reasons)


def _verdict(trial: Trial) -> str:
    vetoed = any(finding.severity == "veto" for finding in trial.findings)
    details = ", ".join(filter(None, ["veto" if vetoed else None, trial.outcome]))
    return f"{trial.verdict} ({details})" if details else trial.verdict


def _against(trial: Trial) -> list[str]:
    def text(finding: Finding) -> str:
        return f"{'a veto, ' if finding.severity == 'veto' else ''}{finding.code}: {finding.message}"

    return [text(finding) for finding in trial.findings if finding.severity != "note"]
