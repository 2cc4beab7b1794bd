"""The `report`, `compare` and `gate` commands."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from statewitness.cli.exit_status import VERDICT_STATUS
from statewitness.cli.options import Baseline, Common, Holdout, Json, RunPath, Words

app = typer.Typer()

Agent = Annotated[str | None, Option(metavar="NAME", help="Just this agent.")]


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


@app.command()
def gate(
    run: RunPath,
    config: Annotated[Path | None, Option(metavar="FILE", help="A gate file.")] = None,
    min_pass: Annotated[
        float | None, Option(metavar="P", help="What the low end of pass^1 must reach; 0.9 by default.")
    ] = None,
    scope: Annotated[
        str | None,
        Option(metavar="suite|population", help="These very scenarios (the default), or their like."),
    ] = None,
    words: Words = None,
    baseline: Baseline = None,
    common: Common = False,
    agent: Agent = None,
    holdout: Holdout = False,
    json: Json = False,
    junit: Annotated[Path | None, Option(metavar="FILE", help="Also write JUnit XML.")] = None,
    markdown: Annotated[Path | None, Option(metavar="FILE", help="Also write a Markdown summary.")] = None,
) -> None:
    """Say whether a run's agent can ship. Exits 0 for pass, 1 for fail, and 3 for not enough evidence."""
    from statewitness.gating import decision
    from statewitness.report import gate as outputs
    from statewitness.report.data import to_json
    from statewitness.report.destination import writing
    from statewitness.report.terminal import emit

    result = decision.gate(
        run,
        config,
        min_pass=min_pass,
        scope=scope,
        words=words,
        baseline=baseline,
        agent=agent,
        common=common,
        holdout=holdout,
    )
    for path, render in ((junit, outputs.junit), (markdown, outputs.markdown)):
        if path:
            with writing(path, run) as file:
                file.write(render(result))
    if json:
        typer.echo(to_json(result))
    else:
        emit(outputs.gate_lines(result))
    raise typer.Exit(VERDICT_STATUS[result.verdict])
