"""The command line. Each command imports what it needs, so that --help stays quick."""

import io
import logging
import sys
import traceback
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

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


Agents = Annotated[
    list[str] | None,
    Option(
        "--agent",
        metavar="SPEC",
        help="python:FILE:NAME, openai:MODEL, blind-retry, idle or reference (the default). Repeatable.",
    ),
]
Customer = Annotated[
    str | None, Option(metavar="scripted|ticket", help="By default, scripted where there is a script.")
]
Trials = Annotated[int, Option("-k", "--trials", help="Trials of each scenario.")]
Faults = Annotated[
    list[str] | None,
    Option("--fault", metavar="TOOL=KIND[:EFFECT]", help="Strike the first call of a tool. Repeatable."),
]
NewSuite = Annotated[Path, Option(metavar="SUITE", help="The folder to make.")]
BaseUrl = Annotated[str | None, Option(metavar="URL", help="The server of openai: agents.")]
Timeout = Annotated[float, Option(help="Seconds for a python: agent's trial, or one request to a model.")]


@app.command()
def run(
    suite: Suite,
    agents: Agents = None,
    customer: Customer = None,
    k: Trials = 1,
    faults: Faults = None,
    only: Only = None,
    seed: Seed = 0,
    sandbox: SandboxName = "embedded",
    base_url: BaseUrl = None,
    max_calls: MaxCalls = None,
    timeout: Timeout = 600,
    concurrency: Concurrency = 4,
    out: Out = None,
) -> None:
    """Play an agent through a suite, and grade each trial by the database."""
    _play("run", locals())


@app.command()
def sweep(
    suite: Suite,
    agents: Agents = None,
    depth: Annotated[int, Option(help="2 adds a second fault, on a recovery call.")] = 1,
    budget: Annotated[int, Option(help="The most trials with two faults.")] = 500,
    kinds: Annotated[list[str] | None, Option("--kind", help="Only this kind of fault. Repeatable.")] = None,
    plan_only: Annotated[
        bool, Option("--plan", help="Run the clean trials, say what is to come, and stop.")
    ] = False,
    customer: Customer = None,
    k: Trials = 1,
    only: Only = None,
    seed: Seed = 0,
    sandbox: SandboxName = "embedded",
    base_url: BaseUrl = None,
    max_calls: MaxCalls = None,
    timeout: Timeout = 600,
    concurrency: Concurrency = 4,
    out: Out = None,
) -> None:
    """Try every fault at every call that the agent makes."""
    _play("sweep", locals())


@app.command()
def replay(
    suite: Suite,
    file: Annotated[
        Path, Argument(help="JSON lines of conversations, or a τ-bench or τ²-bench results file.")
    ],
    faults: Faults = None,
    only: Only = None,
    seed: Seed = 0,
    sandbox: SandboxName = "embedded",
    max_calls: MaxCalls = None,
    concurrency: Concurrency = 4,
    out: Out = None,
) -> None:
    """Execute recorded conversations again, and judge them."""
    _play("replay", locals())


@app.command()
def show(
    run: Annotated[Path, Argument(help="A run folder.")],
    scenario: Annotated[str | None, Argument(help="Print this scenario's conversations.")] = None,
    agent: Annotated[str | None, Option(help="Just this agent's trials.")] = None,
    variant: Annotated[
        str, Option(metavar="TEXT", help="Just the trials whose variant holds this text.")
    ] = "",
    full: Annotated[bool, Option("--full", help="Do not shorten long tool results.")] = False,
) -> None:
    """Print a run's verdicts, or a conversation with its row changes and findings."""
    from statewitness.report import show

    show.show(run, scenario, agent=agent, variant=variant, full=full)


@importers.command("tau-retail")
def tau_retail(
    checkout: Annotated[Path, Argument(help="A checkout of τ²-bench.")],
    out: NewSuite,
) -> None:
    """Make a suite from τ²-bench's retail tasks."""
    from statewitness.importers.tau_retail import import_tau_retail

    _wrote(import_tau_retail(checkout, out), out)


@importers.command("tau-airline")
def tau_airline(
    checkout: Annotated[Path, Argument(help="A checkout of τ-bench.")],
    out: NewSuite,
) -> None:
    """Make a suite from τ-bench's airline tasks."""
    from statewitness.importers.tau_airline import import_tau_airline

    _wrote(import_tau_airline(checkout, out), out)


def _wrote(files: list[Path], out: Path) -> None:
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


def _play(command: str, options: dict[str, Any]) -> None:
    """Call the function of that name in the Python API, whose parameters the options are named after."""
    from statewitness import api
    from statewitness.report.progress import progress_bar
    from statewitness.report.show import emit
    from statewitness.report.summary import closing_table
    from statewitness.report.terminal import plain

    options = {name: value for name, value in options.items() if value is not None}
    folder = options.setdefault("out", api.new_run_path())
    if "only" in options:
        options["only"] = ",".join(options["only"])
    try:
        with progress_bar() as progress:
            finished = getattr(api, command)(**options, progress=progress)
    except (KeyboardInterrupt, OSError) as error:
        cause = "Interrupted" if isinstance(error, KeyboardInterrupt) else f"Stopped: {error}"
        typer.echo(
            f"{cause}. Finished trials are kept. To resume, run the command with --out {folder}", err=True
        )
        raise typer.Exit(INTERRUPTED if isinstance(error, KeyboardInterrupt) else NO_ANSWER) from None
    emit([*closing_table(finished), plain(f"Details: statewitness show {folder}")])
    if any(score.errors or (score.not_run and not options.get("plan_only")) for score in finished.scores):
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
