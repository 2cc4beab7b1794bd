"""A run at a glance: the closing table, and a line for each trial."""

from collections.abc import Iterator

from rich import box
from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from statewitness.report.terminal import CALIBRATION, STYLES, plain
from statewitness.runs.results import Run


def closing_table(run: Run) -> Iterator[RenderableType]:
    scores = run.scores
    most = max(scores[0].pass_k)
    ks = sorted({1, 2, most} & set(range(1, most + 1)))
    headings = ["planned", "graded", "errored", "passed", *(f"pass^{k}" for k in ks)]
    table = Table(
        Column("agent", overflow="fold"),
        *(Column(heading, justify="right", no_wrap=True) for heading in headings),
        box=box.SIMPLE_HEAD,
        pad_edge=False,
        collapse_padding=True,
    )
    for score in scores:
        counts = (score.planned, score.graded, score.errors, score.passed)
        name = plain(score.agent + f" ({CALIBRATION})" * score.calibration)
        table.add_row(name, *map(str, counts), *(f"{score.pass_k[k]:.3f}" for k in ks))
    yield table
    manifest = run.manifest
    yield plain(
        f"{len(manifest.scenarios)} scenario{'s' * (len(manifest.scenarios) != 1)}, "
        f"{' and '.join(scores[0].customers)} customer, {manifest.sandbox} sandbox, seed {manifest.seed}."
    )
    for score in scores:
        causes = [f"{times} {cause}" for cause, times in score.causes.items()]
        causes += [f"{score.not_run} not run"] * bool(score.not_run)
        if causes:
            yield plain(f"{score.agent} did not pass: {', '.join(causes)}.")
    if any(score.graded < score.planned for score in scores):
        yield plain(
            "Trials that errored or were not run count as not passed. The same command runs them again.",
            "yellow",
        )


def trial_lines(run: Run, agent: str | None = None) -> Iterator[RenderableType]:
    several = len(run.manifest.agents) > 1
    for trial in run.trials(agent=agent):
        line = Text.assemble(
            plain(f"{trial.verdict:5} ", STYLES[trial.verdict]), plain(trial.scenario, "bold")
        )
        line += plain(f" #{trial.trial}" + f" {trial.agent}" * several, "dim")
        if trial.verdict == "fail":
            line += plain(f"  {trial.findings[0].code}: {' '.join(trial.findings[0].message.split())}")
        elif trial.verdict == "error":
            line += plain(f"  {trial.ending}: {(trial.detail or '').partition(chr(10))[0]}")
        yield line
