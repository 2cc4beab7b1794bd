"""Printing a run."""

from statewitness.analysis.run import Run, RunLike
from statewitness.report.rewards import difference_lines
from statewitness.report.summary import closing_table, words_line
from statewitness.report.terminal import emit, emit_lines, plain
from statewitness.report.transcript import transcript
from statewitness.report.trial_lines import trial_lines


def show(
    run: RunLike,
    scenario: str | None = None,
    *,
    agent: str | None = None,
    variant: str = "",
    full: bool = False,
    differences: bool = False,
) -> None:
    """Print a line for each trial of a run, or one scenario's trials in full.

    `variant` picks the trials whose variant holds that text. Without it, a sweep's passes are left out.
    `differences` lists the trials on which an imported benchmark's own reward differs from the verdict.
    """
    run = Run.of(run)
    if differences:
        emit(difference_lines(run, scenario, agent))
        return
    if scenario is None and (len(run.manifest.scenarios) > 1 or run.manifest.sweep):
        emit_lines(trial_lines(run, agent))
        emit([*closing_table(run), plain(f"For one conversation: statewitness show {run.path} SCENARIO")])
        return
    shown = False
    for trial in run.trials(scenario, agent):
        if variant not in trial.played_variant or (not variant and trial.is_routine):
            continue
        shown = True
        title = run.manifest.scenarios[trial.scenario].title
        emit(transcript(trial, title, advice=run.manifest.advice, full=full))
    emit([words_line(run) if shown else plain("No such trial has ended yet.")])
