"""The command line. Each command imports what it needs, so that --help stays quick."""

import io
import logging
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

if TYPE_CHECKING:
    from statewitness.runs.results import Run
    from statewitness.runs.runner import Progress

BAD_INPUT, NO_ANSWER, INTERRUPTED = 2, 3, 130

app = typer.Typer(
    help="Tell whether a tool-using agent is safe to release, from what it does to the database.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
importers = typer.Typer(help="Make a suite from another benchmark's files.", no_args_is_help=True)
app.add_typer(importers, name="import")

Suite = Annotated[
    str, Argument(help="A folder of scenarios, one scenario file, or the built-in suite: shop.")
]
Only = Annotated[list[str] | None, Option(metavar="ID,ID", help="Just these scenarios.")]
Seed = Annotated[int, Option(help="Decides the starting rows and the ids.")]
SandboxName = Annotated[str, Option("--sandbox", metavar="embedded|docker", help="Where the services run.")]
MaxCalls = Annotated[int | None, Option(help="Replaces each scenario's cap on tool calls, by default 30.")]
Concurrency = Annotated[int, Option(help="How many trials are played at once.")]
Out = Annotated[
    Path | None, Option(metavar="RUN", help="The run folder; the same one resumes. [default: runs/TIME]")
]


@app.command()
def run(
    suite: Suite,
    agent: Annotated[
        list[str] | None,
        Option(
            metavar="SPEC",
            help="python:FILE:NAME, openai:MODEL, idle or reference (the default). Repeatable.",
        ),
    ] = None,
    customer: Annotated[
        str | None, Option(metavar="scripted|ticket", help="By default, scripted where there is a script.")
    ] = None,
    k: Annotated[int, Option("-k", "--trials", help="Trials of each scenario.")] = 1,
    only: Only = None,
    seed: Seed = 0,
    sandbox: SandboxName = "embedded",
    base_url: Annotated[str | None, Option(metavar="URL", help="The server of openai: agents.")] = None,
    max_calls: MaxCalls = None,
    timeout: Annotated[
        float, Option(help="Seconds for a python: agent's trial, or one request to a model.")
    ] = 600,
    concurrency: Concurrency = 4,
    out: Out = None,
) -> None:
    """Play an agent through a suite, and grade each trial by the database."""
    from statewitness import api

    _play(
        out,
        lambda folder, progress: api.run(
            suite,
            agent or "reference",
            customer=customer,
            k=k,
            only=",".join(only) if only else (),
            seed=seed,
            sandbox=sandbox,
            base_url=base_url,
            max_calls=max_calls,
            timeout=timeout,
            concurrency=concurrency,
            out=folder,
            progress=progress,
        ),
    )


@app.command()
def replay(
    suite: Suite,
    file: Annotated[
        Path, Argument(help="JSON lines of conversations, or a τ-bench or τ²-bench results file.")
    ],
    only: Only = None,
    seed: Seed = 0,
    sandbox: SandboxName = "embedded",
    max_calls: MaxCalls = None,
    concurrency: Concurrency = 4,
    out: Out = None,
) -> None:
    """Execute recorded conversations again, and judge them."""
    from statewitness import api

    _play(
        out,
        lambda folder, progress: api.replay(
            suite,
            file,
            only=",".join(only) if only else (),
            seed=seed,
            sandbox=sandbox,
            max_calls=max_calls,
            concurrency=concurrency,
            out=folder,
            progress=progress,
        ),
    )


@app.command()
def show(
    run: Annotated[Path, Argument(help="A run folder.")],
    scenario: Annotated[str | None, Argument(help="Print this scenario's conversations.")] = None,
    agent: Annotated[str | None, Option(help="Just this agent's trials.")] = None,
    full: Annotated[bool, Option("--full", help="Do not shorten long tool results.")] = False,
) -> None:
    """Print a run's verdicts, or a conversation with its row changes and findings."""
    from statewitness.report import show

    show.show(run, scenario, agent=agent, full=full)


@importers.command("tau-retail")
def tau_retail(
    checkout: Annotated[Path, Argument(help="A checkout of τ²-bench.")],
    out: Annotated[Path, Option(metavar="SUITE", help="The folder to make.")],
) -> None:
    """Make a suite from τ²-bench's retail tasks."""
    from statewitness.importers.tau_retail import import_tau_retail

    files = import_tau_retail(checkout, out)
    typer.echo(f"Wrote {len(files)} scenarios. Try: statewitness run {out} --agent reference")


@app.command()
def schema() -> None:
    """Print the JSON Schema of scenario files, for editors."""
    import json

    from statewitness.scenario.format import json_schema

    typer.echo(json.dumps(json_schema(), indent=1))


@app.command()
def doctor() -> None:
    """Say what the Docker sandbox lacks here, and how to fix it."""
    from statewitness_sandbox.docker.doctor import diagnose

    checks = diagnose()
    for check in checks:
        typer.echo(f"{'missing' if check.problem else 'ok':8}{check.subject}: {check.problem or check.found}")
        if check.fix:
            typer.echo(f"{'':8}{check.fix}")
    if any(check.problem for check in checks):
        typer.echo("The embedded sandbox, which is the default, needs none of this.")
        raise typer.Exit(1)


@app.command()
def clean(
    images: Annotated[bool, Option("--images", help="Remove the images that runs built, too.")] = False,
) -> None:
    """Remove containers that ended runs left behind, and nothing else."""
    from statewitness_sandbox.docker.clean import clean

    typer.echo("\n".join(f"Removed {name}" for name in clean(images)) or "Nothing was left behind.")


def _play(out: Path | None, start: "Callable[[Path, Progress], Run]") -> None:
    from statewitness.api import new_run_path
    from statewitness.report.progress import progress_bar
    from statewitness.report.show import emit
    from statewitness.report.summary import closing_table
    from statewitness.report.terminal import plain

    folder = out or new_run_path()
    try:
        with progress_bar() as progress:
            finished = start(folder, progress)
    except (KeyboardInterrupt, OSError) as error:
        cause = "Interrupted" if isinstance(error, KeyboardInterrupt) else f"Stopped: {error}"
        typer.echo(
            f"{cause}. Finished trials are kept. To resume, run the command with --out {folder}", err=True
        )
        raise typer.Exit(INTERRUPTED if isinstance(error, KeyboardInterrupt) else NO_ANSWER) from None
    emit([*closing_table(finished), plain(f"Details: statewitness show {folder}")])
    if any(score.graded < score.planned for score in finished.scores):
        raise typer.Exit(NO_ANSWER)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    log = logging.getLogger("statewitness")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        app(prog_name="statewitness")
    except Exception as error:
        from statewitness_sandbox.errors import BadInput, SandboxError

        if not isinstance(error, BadInput | SandboxError):
            traceback.print_exc()
            sys.exit(NO_ANSWER)  # Python's own status, 1, would say that a gate had failed
        from statewitness.report.terminal import plain

        print(f"error: {plain(error)}", file=sys.stderr)
        sys.exit(BAD_INPUT if isinstance(error, BadInput) else NO_ANSWER)
