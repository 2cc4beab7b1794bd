"""The `gate` command."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from statewitness.cli.exit_status import VERDICT_STATUS
from statewitness.cli.options import Agent, Baseline, Common, Holdout, Json, RunPath, Words

app = typer.Typer()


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
    previous: Annotated[
        Path | None,
        Option(
            metavar="RUN", help="Say what changed since this run, if it exists. Only a clear fall blocks."
        ),
    ] = None,
    common: Common = False,
    agent: Agent = None,
    holdout: Holdout = False,
    json: Json = False,
    junit: Annotated[Path | None, Option(metavar="FILE", help="Also write JUnit XML.")] = None,
    markdown: Annotated[Path | None, Option(metavar="FILE", help="Also write a Markdown summary.")] = None,
    html: Annotated[
        Path | None, Option(metavar="FILE", help="Also write the HTML report, with this verdict.")
    ] = None,
) -> None:
    """Say whether a run's agent can ship. Exits 0 if passed, 1 if blocked, 3 if inconclusive, 4 if waived."""
    from statewitness.gating import decision
    from statewitness.report import gate as outputs
    from statewitness.report.data import to_json
    from statewitness.report.destination import writing
    from statewitness.report.junit import junit as junit_xml
    from statewitness.report.terminal import emit, plain

    result = decision.gate(
        run,
        config,
        min_pass=min_pass,
        scope=scope,
        words=words,
        baseline=baseline,
        previous=previous,
        agent=agent,
        common=common,
        holdout=holdout,
    )
    for path, render in ((junit, junit_xml), (markdown, outputs.markdown)):
        if path:
            with writing(path, run) as file:
                file.write(render(result))
    if html:
        from statewitness.report.html.page import write_html

        write_html(run, html, gate=result, holdout=holdout)
    if json:
        typer.echo(to_json(result))
    else:
        emit([*outputs.gate_lines(result), *map(plain, outputs.accept_hint(result, config))])
    raise typer.Exit(VERDICT_STATUS[result.verdict])
