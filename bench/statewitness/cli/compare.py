"""The `compare` command."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from statewitness.cli.options import Common, Holdout, Json

app = typer.Typer()


@app.command()
def compare(
    runs: Annotated[list[Path], Argument(metavar="RUN...", help="Run folders, the earlier first.")],
    agent: Annotated[
        list[str] | None, Option(metavar="NAME", help="Compare only this agent. May be repeated.")
    ] = None,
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
    options: dict[str, Any] = {"common": common, "holdout": holdout, "agents": agent or ()}
    if html:
        from statewitness.report.html.comparison_page import write_comparison_html

        typer.echo(f"Wrote {write_comparison_html(opened, html, **options)}", err=json)
    if json:
        typer.echo(to_json(comparison.compare(*opened, **options)))
    elif not html:
        emit(comparison_lines(comparison.compare(*opened, **options)))
