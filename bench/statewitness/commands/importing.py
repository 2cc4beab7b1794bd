"""import and schema: making scenario files."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

app = typer.Typer()
importers = typer.Typer(help="Make a suite from files that you have.", no_args_is_help=True)
app.add_typer(importers, name="import")

NewSuite = Annotated[Path, Option(metavar="SUITE", help="The folder to make.")]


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
