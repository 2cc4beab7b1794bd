"""The `serve` command."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from statewitness.cli.draft import print_draft
from statewitness.cli.exit_status import NO_ANSWER
from statewitness.cli.options import Suite, shared

app = typer.Typer()


@app.command()
@shared(but=("agents", "k", "agent_image", "concurrency", "max_tokens", "max_cost"))
def serve(
    suite: Suite,
    stdio: Annotated[bool, Option("--stdio", help="Speak MCP on stdin and stdout too.")] = False,
    listen: Annotated[
        str | None, Option(metavar="HOST[:PORT]", help="By default, a free port on the loopback.")
    ] = None,
    draft: Annotated[
        Path | None, Option(metavar="FILE", help="Do not grade the trial, but draft this scenario from it.")
    ] = None,
    **options: Any,
) -> None:
    """Serve one live trial over REST and MCP. It is graded when it ends."""
    from statewitness.cli.serve_process import serve_until_ended
    from statewitness.report.show import show

    live = serve_until_ended(suite, stdio=stdio, listen=listen, draft=draft, **options)
    if draft:
        print_draft(live.draft)
        return
    show(live.path)
    typer.echo(f"Recorded in {live.path}", err=True)
    if live.trial.verdict == "error":
        raise typer.Exit(NO_ANSWER)
