"""The `compare` command."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument

from statewitness.cli.options import Common, Holdout, Json

app = typer.Typer()


@app.command()
def compare(
    runs: Annotated[list[Path], Argument(metavar="RUN...", help="Run folders, the earlier first.")],
    json: Json = False,
    common: Common = False,
    holdout: Holdout = False,
) -> None:
    """Rank agents, and say which differences are real."""
    from statewitness.analysis import comparison
    from statewitness.report.comparison import comparison_lines
    from statewitness.report.data import to_json
    from statewitness.report.terminal import emit

    result = comparison.compare(*runs, common=common, holdout=holdout)
    if json:
        typer.echo(to_json(result))
    else:
        emit(comparison_lines(result))
