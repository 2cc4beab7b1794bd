"""report, compare and gate."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, TextIO

import typer
from typer import Argument, Option

from statewitness.commands.options import RunPath
from statewitness.commands.status import FAILED, NO_ANSWER

app = typer.Typer()

Json = Annotated[bool, Option("--json", help="Print JSON instead.")]
Agent = Annotated[str | None, Option(metavar="NAME", help="Just this agent.")]
Holdout = Annotated[bool, Option("--holdout", help="Name holdout scenarios, not only count them.")]
Common = Annotated[bool, Option("--common", help="If the runs differ, compare the part that they share.")]

STATUS = {"pass": 0, "fail": FAILED, "inconclusive": NO_ANSWER}


@app.command()
def report(
    run: RunPath,
    json: Json = False,
    trials: Annotated[bool, Option("--trials", help="In the JSON, list the trials of each figure.")] = False,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Also write a table.")] = None,
    table: Annotated[str, Option(help="For --csv: trials, scenarios, findings or calls.")] = "trials",
    agent: Agent = None,
    holdout: Holdout = False,
) -> None:
    """Print a run's figures, layer by layer, and what to fix first."""
    from statewitness.report.data import to_json
    from statewitness.report.overview import report_lines
    from statewitness.report.results import build_report
    from statewitness.report.show import emit
    from statewitness.report.tables import tabulate, write_csv
    from statewitness.runs.results import Run

    opened = Run(run)
    if csv:
        rows = tabulate(opened, table, agent=agent, holdout=holdout)
        with writing(csv, run) as file:
            write_csv(rows, file)
    result = build_report(opened, agent=agent, holdout=holdout)
    if json:
        typer.echo(to_json(result, trials=trials))
    else:
        emit(report_lines(result))


@app.command()
def compare(
    runs: Annotated[list[Path], Argument(metavar="RUN...", help="Run folders, the earlier first.")],
    json: Json = False,
    common: Common = False,
    holdout: Holdout = False,
) -> None:
    """Rank agents on identical worlds, and say which differences are real."""
    from statewitness.report.comparison import comparison_lines
    from statewitness.report.data import to_json
    from statewitness.report.show import emit
    from statewitness.stats import comparison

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
    baseline: Annotated[Path | None, Option(metavar="RUN", help="A run not to fall behind.")] = None,
    common: Common = False,
    agent: Agent = None,
    holdout: Holdout = False,
    json: Json = False,
    junit: Annotated[Path | None, Option(metavar="FILE", help="Also write JUnit XML.")] = None,
    markdown: Annotated[Path | None, Option(metavar="FILE", help="Also write a Markdown summary.")] = None,
) -> None:
    """Can it ship? Exits 0 for pass, 1 for fail, and 3 for not enough evidence."""
    from statewitness.gating import judge, outputs
    from statewitness.report.data import to_json
    from statewitness.report.show import emit

    result = judge.gate(
        run,
        config,
        min_pass=min_pass,
        scope=scope,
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
    raise typer.Exit(STATUS[result.verdict])


@contextmanager
def writing(path: Path, run: Path) -> Iterator[TextIO]:
    from statewitness.runs.folder import MANIFEST, TRIALS
    from statewitness_sandbox.errors import BadInput

    if path.resolve() in ((run / MANIFEST).resolve(), (run / TRIALS).resolve()):
        raise BadInput(f"{path} is the run's own record. Write to another file.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            yield file
    except OSError as error:
        raise BadInput(f"{path} cannot be written: {error.strerror}.") from None
