"""Printing a run."""

from statewitness.analysis.run import Run, RunLike
from statewitness.report.rewards import difference_lines
from statewitness.report.summary import closing_table, words_line
from statewitness.report.terminal import emit, emit_lines, plain
from statewitness.report.transcript import transcript
from statewitness.report.trial_lines import trial_lines
from statewitness_sandbox.errors import BadInput


def show(
    run: RunLike,
    scenario: str | None = None,
    *,
    agent: str | None = None,
    variant: str = "",
    trial: int | None = None,
    full: bool = False,
    differences: bool = False,
) -> None:
    """Print a line for each trial of a run, or one scenario's trials in full.

    `variant` picks the trials whose variant holds that text. Without it, a sweep's passes are left out.
    `trial` picks a scenario's trial by its number.
    `differences` lists the trials on which an imported benchmark's own reward differs from the verdict.
    """
    run = Run.of(run)
    if differences:
        emit(difference_lines(run, scenario, agent))
        return
    if scenario is None and (len(run.manifest.scenarios) > 1 or run.manifest.sweep):
        if trial is not None:
            raise BadInput("--trial picks among one scenario's trials. Name the scenario.")
        emit_lines(trial_lines(run, agent))
        emit([*closing_table(run), plain(f"For one conversation: statewitness show {run.path} SCENARIO")])
        return
    shown = False
    for each in run.trials(scenario, agent):
        if variant not in each.played_variant or (not variant and each.is_routine):
            continue
        if trial in (None, each.trial):
            shown = True
            title = run.manifest.scenarios[each.scenario].title
            emit(transcript(each, title, advice=run.manifest.advice, full=full))
    emit([words_line(run) if shown else plain("No such trial has ended yet.")])
