"""The `audit` command."""

import json
import sys
from contextlib import redirect_stdout
from typing import Annotated, Any

import typer
from typer import Option

from statewitness.cli.exit_status import FAILED
from statewitness.cli.options import Suite, shared

app = typer.Typer()


@app.command()
@shared("only", "skip", "seed", "sandbox", "workers")
def audit(
    suite: Suite,
    as_json: Annotated[bool, Option("--json", help="Print JSON, and nothing else.")] = False,
    seeds: Annotated[int, Option(metavar="N", help="How many seeds, counting up from --seed.")] = 2,
    phrasing: Annotated[
        list[str] | None, Option(metavar="NAME,NAME", help="Just these phrasings. By default, all.")
    ] = None,
    fresh: Annotated[bool, Option("--fresh", help="Audit even if nothing has changed.")] = False,
    **options: Any,
) -> None:
    """Check the scenarios themselves. Each must pass right conversations and fail wrong ones."""
    from statewitness.report.audit import audit_lines
    from statewitness.report.progress import progress_bar
    from statewitness.report.terminal import emit
    from statewitness.workflows.audit import auditor

    # A domain's own code may print.
    with redirect_stdout(sys.stderr), progress_bar():
        result = auditor.audit(suite, seeds=seeds, phrasings=phrasing or "all", fresh=fresh, **options)
    if as_json:
        typer.echo(json.dumps(result.as_json(), indent=2))
    else:
        emit(audit_lines(result))
    if not result.ok:
        raise typer.Exit(FAILED)
