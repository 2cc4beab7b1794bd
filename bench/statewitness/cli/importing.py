"""The `init`, `import` and `schema` commands, for making scenario files."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from statewitness.cli.options import Encoding

app = typer.Typer()
importers = typer.Typer(help="Make a suite from files that you have.", no_args_is_help=True)
app.add_typer(importers, name="import")

NewSuite = Annotated[Path, Option(metavar="SUITE", help="The folder to make.")]
DomainName = Annotated[str, Option(metavar="NAME", help="A domain's name, or FILE.py:NAME.")]
LogFile = Annotated[
    Path,
    Argument(
        help="Conversations or traces, as JSON or JSON lines: OpenAI, Anthropic, Bedrock, Gemini, "
        "the AI SDK, OpenTelemetry, Langfuse, LangSmith or τ-bench."
    ),
]
IgnoreSpan = Annotated[
    list[str] | None,
    Option(metavar="NAME", help="Leave out a trace's steps of this name, and the steps inside them."),
]
Inherit = Annotated[
    list[str] | None, Option(metavar="NAME", help="A variable of your environment that its code needs.")
]


@importers.command()
def tau2(
    domain: Annotated[str, Argument(help="One that it registers, such as banking_knowledge or telecom.")],
    python: Annotated[str, Option(metavar="PYTHON", help="The Python in which τ²-bench is installed.")],
    out: NewSuite,
    split: Annotated[
        str | None, Option(metavar="NAME", help="Of its tasks. By default its own default.")
    ] = None,
    retrieval: Annotated[str, Option(metavar="NAME", help="How banking's documents are searched.")] = "bm25",
    inherit: Inherit = None,
) -> None:
    """Make a suite that runs a τ²-bench domain on its own code."""
    from statewitness.workflows.importing.benchmark.importer import import_tau2

    files = import_tau2(domain, out, python=python, split=split, retrieval=retrieval, inherit=inherit or ())
    _print_written(files, out)


@importers.command()
def benchmark(
    command: Annotated[str, Argument(help="Starts its adapter from here, such as 'python adapter.py'.")],
    out: NewSuite,
    inherit: Inherit = None,
) -> None:
    """Make a suite that runs another benchmark on its own code, through an adapter."""
    from statewitness.workflows.importing.benchmark.importer import import_benchmark

    _print_written(import_benchmark(command, out, inherit=inherit or ()), out)


@importers.command("tau-retail")
def tau_retail(
    checkout: Annotated[Path, Argument(help="A checkout of τ²-bench.")],
    out: NewSuite,
) -> None:
    """Make a suite from τ²-bench's retail tasks."""
    from statewitness.workflows.importing.tau_retail import import_tau_retail

    _print_written(import_tau_retail(checkout, out), out)


@importers.command("tau-airline")
def tau_airline(
    checkout: Annotated[Path, Argument(help="A checkout of τ-bench.")],
    out: NewSuite,
) -> None:
    """Make a suite from τ-bench's airline tasks."""
    from statewitness.workflows.importing.tau_airline import import_tau_airline

    _print_written(import_tau_airline(checkout, out), out)


@importers.command()
def cases(
    file: Annotated[Path, Argument(help="A JSONL, CSV or xlsx file with a case a row.")],
    out: NewSuite,
    domain: DomainName = "shop",
    column: Annotated[
        list[str] | None,
        Option(metavar="OURS=YOURS", help="What the file calls a column: user_input=Question."),
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Make a suite from single-turn cases: user_input, expected_tool, expected_params, expected_keywords."""
    from statewitness.workflows.importing.cases import import_cases

    columns = {ours.strip(): theirs for ours, _, theirs in (pair.partition("=") for pair in column or ())}
    if "" in columns.values():
        raise typer.BadParameter("expected OURS=YOURS, such as user_input=Question.", param_hint="--column")
    _print_written(import_cases(file, out, domain=domain, columns=columns, encoding=encoding), out)


@importers.command()
def log(
    file: LogFile,
    out: NewSuite,
    domain: DomainName = "shop",
    sample: Annotated[int | None, Option(metavar="N", help="Take just this many.")] = None,
    seed: Annotated[int, Option(metavar="N", help="Decides the sample and the fakes.")] = 0,
    ignore_span: IgnoreSpan = None,
) -> None:
    """Make draft scenarios from production conversations, with personal data replaced."""
    from statewitness.workflows.importing.log import import_log

    files = import_log(file, out, domain=domain, sample=sample, seed=seed, ignore_spans=ignore_span or ())
    _print_written(files, out)
    typer.echo(
        f"Each is a draft, such as {files[0]}. Read it for personal data, and deal with its warnings.\n"
        f"Then: statewitness audit {out}"
    )


@app.command()
def init(
    folder: Annotated[Path, Argument(help="Where to put it. No file is overwritten.")],
    start: Annotated[
        str | None,
        Option(metavar="COMMAND", help="Starts your application from here, on $PORT and $DATABASE_URL."),
    ] = None,
    database: Annotated[
        str | None, Option(metavar="URL", help="Its PostgreSQL or SQLite database, which is only read.")
    ] = None,
    openapi: Annotated[
        str | None, Option(metavar="SOURCE", help="Its OpenAPI document: a file, a URL, or a path on it.")
    ] = None,
    mcp: Annotated[str | None, Option(metavar="PATH", help="Or the path of its MCP server.")] = None,
    unconfined: Annotated[
        bool, Option("--unconfined", help="Allow writes outside Docker, where it can reach any network.")
    ] = False,
) -> None:
    """Make a small working project: an example, or with --start, one for your own application."""
    from statewitness.workflows.init import create_project

    project = create_project(folder, start, database, openapi, mcp, unconfined)
    typer.echo("\n".join([*map(str, project.files), project.next_steps]))


def _print_written(files: list[Path], out: Path) -> None:
    from statewitness.analysis.wording import several

    typer.echo(f"Wrote {several(len(files), 'scenario')}. Try: statewitness run {out} --agent reference")
