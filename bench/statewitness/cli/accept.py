"""The `accept` command."""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from statewitness.cli.options import Agent, Holdout, RunPath, require_text

app = typer.Typer()

_DAYS = 30


@app.command()
def accept(
    run: RunPath,
    reason: Annotated[str, Option(metavar="TEXT", help="Why these failures need not hold up a release.")],
    scenario: Annotated[str | None, Argument(help="Just this scenario's failures.")] = None,
    expires: Annotated[
        datetime | None,
        Option(formats=["%Y-%m-%d"], metavar="DATE", help=f"Their last day; by default, in {_DAYS} days."),
    ] = None,
    config: Annotated[Path | None, Option(metavar="FILE", help="The gate file that they are for.")] = None,
    agent: Agent = None,
    holdout: Holdout = False,
) -> None:
    """Print the entries that would make a run's failures known ones, to paste into a gate file."""
    from statewitness.analysis.run import Run
    from statewitness.gating.decision import gate_of
    from statewitness.gating.suggestions import suggest_entries
    from statewitness.report.known_failures import entries_yaml
    from statewitness.report.terminal import plain
    from statewitness_sandbox.errors import BadInput

    require_text([reason])
    today, opened = datetime.now(UTC).date(), Run(run)
    last_day = expires.date() if expires else today + timedelta(days=_DAYS)
    if last_day < today:
        raise BadInput(f"--expires {last_day} has passed, so the entries would accept nothing.")
    if not reason.strip():
        raise BadInput("--reason is empty. Say why these failures need not hold up a release.")
    opened.require_scenario(scenario)
    rules = gate_of(opened, config)
    found = suggest_entries(opened, rules, scenario, agent, reason, last_day, holdout)
    advice = "No entry can accept what failed." if found.notes else "No failure is left to accept."
    if found.entries:
        text, where = entries_yaml(found.entries, rules if config else None)
        typer.echo(text, nl=False)
        advice = f"Paste this into {config or 'the gate file'}, {where}."
    for line in (advice, *found.notes, *found.effects):
        typer.echo(plain(line).plain, err=True)
