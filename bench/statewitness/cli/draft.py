"""The `draft` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from statewitness.cli.exit_status import FAILED
from statewitness.cli.options import shared

if TYPE_CHECKING:
    from statewitness.workflows.drafting.drafter import Draft

app = typer.Typer()


@app.command()
@shared(
    *("customer", "reader", "seed", "sandbox", "config", "base_url"),
    *("agent_image", "tools", "max_calls", "timeout"),
)
def draft(
    source: Annotated[
        Path, Argument(metavar="RUN|STUB", help="A run folder, or a scenario with no solution.")
    ],
    out: Annotated[Path, Option(metavar="FILE", help="The scenario to write.")],
    scenario: Annotated[str | None, Argument(help="Which of the run's scenarios.")] = None,
    agent: Annotated[
        str | None, Option(metavar="SPEC", help="The agent that does a stub's job, or one of the run's.")
    ] = None,
    trial: Annotated[int | None, Option(metavar="N", help="By default, the first that passed.")] = None,
    suite: Annotated[Path | None, Option(help="Where the run's suite is, if it has moved.")] = None,
    **options: Any,
) -> None:
    """Write a scenario from a trial in which the job was done."""
    from statewitness.workflows.drafting.sources import draft

    print_draft(draft(source, scenario, out=out, agent=agent, trial=trial, suite=suite, **options))


def print_draft(made: "Draft") -> None:
    """Exits with 1 if the draft needs fixing."""
    import json

    from statewitness.report.terminal import plain

    lines = [f"Wrote {made.path}{'.' if made.problems else ', which passes its proof.'}"]
    for heading, items in (
        ("Fix, and delete its warnings:", made.problems),
        ("Review:", made.review),
        (
            "These look like noise. If they are, add them under the domain's noise:",
            map(json.dumps, made.noise),
        ),
    ):
        if listed := [f"  - {item}" for item in items]:
            lines += ["", heading, *listed]
    for line in [*lines, "", f"Then: statewitness audit {made.path}"]:
        typer.echo(str(plain(line)))
    if made.problems:
        raise typer.Exit(FAILED)
