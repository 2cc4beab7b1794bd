"""A line for each trial of a run."""

from functools import partial

from statewitness.analysis.run import Run
from statewitness.analysis.wording import variant_label
from statewitness.core.record import Trial
from statewitness.report.terminal import STYLES, Line


def trial_lines(run: Run, agent: str | None = None) -> list[Line]:
    """Without the trials of a sweep that went well."""
    lines = run.describe_trials(partial(_line, name_agent=len(run.manifest.agents) > 1), agent)
    return list(filter(None, lines))


def _line(trial: Trial, name_agent: bool) -> Line:
    if trial.is_routine:
        return ()
    agent = f" {trial.agent}" if name_agent else ""
    rest = f" {trial.outcome}" if trial.outcome else ""
    if trial.verdict == "fail":
        rest += f"  {trial.findings[0].code}: {' '.join(trial.findings[0].message.split())}"
    elif trial.verdict == "error":
        rest += f"  {trial.ending}: {(trial.detail or '').partition(chr(10))[0]}"
    return (
        (f"{trial.verdict:5} ", STYLES[trial.verdict]),
        (trial.scenario, "bold"),
        (f" #{trial.trial}{agent}{variant_label(trial.played_variant)}", "dim"),
        (rest, ""),
    )
