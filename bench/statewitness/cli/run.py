"""The `run`, `sweep`, `replay`, `regrade` and `show` commands."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer
from typer import Argument, Option

from statewitness.cli.exit_status import INTERRUPTED, NO_ANSWER
from statewitness.cli.importing import IgnoreSpan, LogFile
from statewitness.cli.options import Failed, FailFast, RerunSuite, RunPath, Sample, Suite, shared

app = typer.Typer()


@app.command()
@shared()
def run(suite: RerunSuite = None, failed: Failed = None, **options: Any) -> None:
    """Play an agent through a suite, and grade it by the database."""
    _play("run", suite=suite, failed=failed, **options)


@app.command()
@shared()
def sweep(
    suite: RerunSuite = None,
    failed: Failed = None,
    cover: Annotated[
        bool | None,
        Option(
            "--cover/--exhaustive",
            help="--cover tries each fault on each tool, but not at every call: a tenth of the cost.",
            show_default=False,
        ),
    ] = None,
    sample: Sample = None,
    fail_fast: FailFast = False,
    depth: Annotated[
        int | None, Option(help="1 by default; 2 adds a second fault, on a recovery call.")
    ] = None,
    budget: Annotated[int | None, Option(help="The most trials with two faults; 500 by default.")] = None,
    kind: Annotated[list[str] | None, Option(help="Only these kinds of fault.")] = None,
    plan: Annotated[
        bool, Option("--plan", help="Run the clean trials, say what is to come, and stop.")
    ] = False,
    **options: Any,
) -> None:
    """Try every fault at every call that the agent makes."""
    own = {"cover": cover, "sample": sample, "depth": depth, "budget": budget, "kinds": kind or None}
    options |= {name: value for name, value in own.items() if value is not None}
    _play("sweep", suite=suite, failed=failed, fail_fast=fail_fast, plan_only=plan, **options)


@app.command()
@shared(
    "reader",
    "judge",
    "only",
    "skip",
    "faults",
    "seed",
    "sandbox",
    "config",
    "base_url",
    "max_calls",
    "max_tokens",
    "max_cost",
    "timeout",
    "concurrency",
    "out",
)
def replay(
    suite: Suite,
    file: LogFile,
    scenario: Annotated[
        str | None, Option(metavar="ID", help="The scenario of the conversations that name none.")
    ] = None,
    ignore_span: IgnoreSpan = None,
    **options: Any,
) -> None:
    """Execute recorded conversations again, and judge them."""
    _play("replay", suite=suite, file=file, scenario=scenario, ignore_spans=ignore_span or (), **options)


@app.command()
@shared("reader", "judge", "config", "base_url", "timeout", "max_tokens", "max_cost", "concurrency", "out")
def regrade(
    run: RunPath,
    suite: Annotated[
        str | None,
        Option("--suite", metavar="SUITE", help="Corrected scenarios. By default the run's own suite."),
    ] = None,
    **options: Any,
) -> None:
    """Grade a stored run again, without playing it."""
    from statewitness.report.regrade import regrade_lines
    from statewitness.report.summary import closing_table, next_commands
    from statewitness.report.terminal import emit
    from statewitness.workflows.regrade import regrader

    with resumable(options):
        done = regrader.regrade(run, suite=suite, **options)
    emit([*closing_table(done), *regrade_lines(done), *next_commands(done)])
    if any(score.graded < score.planned for score in done.totals):
        raise typer.Exit(NO_ANSWER)


@app.command()
def show(
    run: RunPath,
    scenario: Annotated[str | None, Argument(help="Print this scenario's conversations.")] = None,
    agent: Annotated[str | None, Option(help="Just this agent's trials.")] = None,
    variant: Annotated[
        str, Option(metavar="TEXT", help="Just the trials whose variant holds this text.")
    ] = "",
    trial: Annotated[
        int | None, Option(metavar="N", help="Just the scenario's trial of this number.")
    ] = None,
    full: Annotated[
        bool, Option("--full", help="Do not shorten tool results, and add what the customer heard.")
    ] = False,
    differences: Annotated[
        bool, Option("--differences", help="List the trials that an imported benchmark scores otherwise.")
    ] = False,
) -> None:
    """Print a run's verdicts, or a conversation with its findings."""
    from statewitness.report import show

    show.show(run, scenario, agent=agent, variant=variant, trial=trial, full=full, differences=differences)


@contextmanager
def resumable(options: dict[str, Any]) -> Iterator[None]:
    """Add a run folder and a progress bar to the options, and say how to resume if the run is stopped."""
    from statewitness.report.progress import progress_bar
    from statewitness.store.folder import MANIFEST, new_run_path

    folder = options.setdefault("out", new_run_path())
    try:
        with progress_bar():
            yield
    except (KeyboardInterrupt, OSError) as error:
        if isinstance(error, OSError) and not (folder / MANIFEST).exists():
            raise  # there is no run to resume
        cause = "Interrupted" if isinstance(error, KeyboardInterrupt) else f"Stopped: {error}"
        typer.echo(
            f"{cause}. Finished trials are kept. To resume, run the command with --out {folder}",
            err=True,
        )
        raise typer.Exit(INTERRUPTED if isinstance(error, KeyboardInterrupt) else NO_ANSWER) from None


def _play(command: str, **options: Any) -> None:
    """Call the workflow of that name, and print the run's summary."""
    from statewitness.report.summary import closing_table, next_commands
    from statewitness.report.terminal import emit, plain
    from statewitness.workflows import run as workflows
    from statewitness.workflows.rerun.plan import NothingFailed

    try:
        with resumable(options):
            finished = getattr(workflows, command)(**options)
    except NothingFailed as nothing:
        emit([plain(nothing)])
        return
    plan_only = bool(options.get("plan_only"))
    emit([*closing_table(finished, plan_only=plan_only), *next_commands(finished, plan_only=plan_only)])
    if any(score.errors or (score.not_run and not plan_only) for score in finished.totals):
        raise typer.Exit(NO_ANSWER)
