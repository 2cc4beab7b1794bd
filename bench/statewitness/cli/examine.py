"""The `examine` command."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from statewitness.cli.exit_status import FAILED
from statewitness.cli.options import Json, shared

app = typer.Typer()


@app.command()
@shared("reader", "config", "base_url", "timeout", "concurrency")
def examine(
    cases: Annotated[
        Path | None, Option(metavar="FILE", help="Labelled conversations; by default the shipped test.")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="FOLDER", help="Keep each case here as a run; the same one resumes.")
    ] = None,
    as_json: Json = False,
    **options: Any,
) -> None:
    """Measure a reader on labelled conversations. Exits 1 if it does not qualify."""
    from statewitness.report.examination import examination_lines
    from statewitness.report.progress import progress_bar
    from statewitness.report.terminal import emit
    from statewitness.workflows.examination import qualification

    with progress_bar():
        result = qualification.examine(cases=cases, out=out, **options)
    if as_json:
        typer.echo(result.model_dump_json(ensure_ascii=True))
    else:
        emit(examination_lines(result))
    if result.qualified is False:
        raise typer.Exit(FAILED)
