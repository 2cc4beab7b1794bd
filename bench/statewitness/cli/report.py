"""The `report` command."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from statewitness.cli.options import Agent, Holdout, Json, RunPath

app = typer.Typer()


@app.command()
def report(
    run: RunPath,
    json: Json = False,
    trials: Annotated[bool, Option("--trials", help="In the JSON, list the trials of each figure.")] = False,
    html: Annotated[Path | None, Option(metavar="FILE", help="Write the HTML report instead.")] = None,
    config: Annotated[Path | None, Option(metavar="FILE", help="For --html: the gate file.")] = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Also write a table.")] = None,
    table: Annotated[
        str | None, Option(help="For --csv: trials (the default), scenarios, findings or calls.")
    ] = None,
    agent: Agent = None,
    holdout: Holdout = False,
) -> None:
    """Print a run's figures, layer by layer, and what to fix first."""
    from statewitness.analysis.report import build_report
    from statewitness.analysis.run import Run
    from statewitness.report.csv_file import write_csv
    from statewitness.report.data import to_json
    from statewitness.report.destination import writing
    from statewitness.report.overview import report_lines
    from statewitness.report.terminal import emit
    from statewitness_sandbox.errors import BadInput

    if config and not html:
        raise BadInput("--config gives the HTML report its verdict. Add --html FILE, or use `gate`.")
    if table and not csv:
        raise BadInput("--table chooses what --csv writes. Add --csv FILE.")
    if trials and not json:
        raise BadInput("--trials adds to the JSON. Add --json, or use `show` for a line for each trial.")
    opened = Run(run)
    if html:
        from statewitness.gating import decision
        from statewitness.report.html.page import write_html

        verdict = decision.gate(opened, config, agent=agent, holdout=holdout)
        typer.echo(f"Wrote {write_html(opened, html, gate=verdict, holdout=holdout)}", err=json)
    if csv:
        rows = opened.table(table or "trials", agent=agent, holdout=holdout)
        with writing(csv, run) as file:
            write_csv(rows, file)
    if json:
        typer.echo(to_json(build_report(opened, agent=agent, holdout=holdout), trials=trials))
    elif not html:
        emit(report_lines(build_report(opened, agent=agent, holdout=holdout)))
