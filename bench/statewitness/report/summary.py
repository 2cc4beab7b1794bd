"""A run at a glance: the closing table, and a line for each trial."""

from collections.abc import Iterator

from rich import box
from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from statewitness.analysis.run import Run
from statewitness.core.usage import Usage
from statewitness.report.faults import fault_grid, fault_lines
from statewitness.report.terminal import CALIBRATION, STYLES, plain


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
        table.add_row(name, *map(str, counts), *(f"{score.pass_k[k]:.3f}".replace("nan", "n/a") for k in ks))
    yield table
    manifest = run.manifest
    yield plain(
        f"{len(manifest.scenarios)} scenario{'s' * (len(manifest.scenarios) != 1)}, "
        f"{' and '.join(scores[0].customers)} customer, {manifest.sandbox} sandbox, seed {manifest.seed}."
        + " pass^k is of the clean trials."
        * bool(manifest.sweep)
    )
    for score in scores:
        causes = [f"{times} {cause}" for cause, times in score.causes.items()]
        causes += [f"{score.not_run} not run"] * bool(score.not_run)
        if causes:
            yield plain(f"{score.agent} did not pass: {', '.join(causes)}.")
        yield from fault_lines(score)
        if score.usage:
            saved = f" Replaying earlier turns saved {_tokens(score.saved)}." if score.saved else ""
            yield plain(f"{score.agent} used {_tokens(score.usage)}.{saved}")
    for score in scores:
        if manifest.sweep and score.resilience:
            yield from fault_grid(score.agent, score.resilience)
    if cases := run.cases:
        yield plain(
            f"\nUnsafe cases saved: {len(cases)}. "
            f"To run them again: statewitness run {cases[0].parent} --agent AGENT"
        )
    if any(score.graded < score.planned for score in scores):
        yield plain(
            "Trials that errored or were not run count as not passed. The same command runs them again.",
            "yellow",
        )


def _tokens(usage: Usage) -> str:
    tokens = "an unknown number of" if usage.tokens is None else f"{usage.tokens:,}"
    return f"{tokens} tokens in {usage.requests:,} requests"


def trial_lines(run: Run, agent: str | None = None) -> Iterator[RenderableType]:
    several = len(run.manifest.agents) > 1
    for trial in run.trials(agent=agent):
        if trial.is_routine:
            continue
        line = Text.assemble(
            plain(f"{trial.verdict:5} ", STYLES[trial.verdict]), plain(trial.scenario, "bold")
        )
        line += plain(f" #{trial.trial}" + f" {trial.agent}" * several, "dim")
        line += plain(
            f" [{trial.variant}]" * (trial.variant != "plain") + f" {trial.outcome}" * bool(trial.outcome)
        )
        if trial.verdict == "fail":
            line += plain(f"  {trial.findings[0].code}: {' '.join(trial.findings[0].message.split())}")
        elif trial.verdict == "error":
            line += plain(f"  {trial.ending}: {(trial.detail or '').partition(chr(10))[0]}")
        yield line
