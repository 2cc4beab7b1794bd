"""The `compare` command."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from statewitness.cli.options import Common, Holdout, Json

app = typer.Typer()


@app.command()
def compare(
    runs: Annotated[list[Path], Argument(metavar="RUN...", help="Run folders, the earlier first.")],
    json: Json = False,
    html: Annotated[Path | None, Option(metavar="FILE", help="Write the comparison page instead.")] = None,
    common: Common = False,
    holdout: Holdout = False,
) -> None:
    """Rank agents, and say which differences are real."""
    from statewitness.analysis import comparison
    from statewitness.analysis.run import Run
    from statewitness.report.comparison import comparison_lines
    from statewitness.report.data import to_json
    from statewitness.report.terminal import emit

    opened = [Run(run) for run in runs]
    if html:
        from statewitness.report.html.comparison_page import write_comparison_html

        typer.echo(f"Wrote {write_comparison_html(opened, html, common=common, holdout=holdout)}", err=json)
    if json:
        typer.echo(to_json(comparison.compare(*opened, common=common, holdout=holdout)))
    elif not html:
        emit(comparison_lines(comparison.compare(*opened, common=common, holdout=holdout)))
