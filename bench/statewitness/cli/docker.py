"""The `doctor` and `clean` commands."""

from typing import Annotated

import typer
from typer import Option

app = typer.Typer()


@app.command()
def doctor() -> None:
    """Say what the Docker sandbox lacks here, and how to fix it."""
    from statewitness_sandbox.docker.doctor import diagnose

    checks = diagnose()
    for check in checks:
        typer.echo(f"{'missing' if check.problem else 'ok':8}{check.subject}: {check.problem or check.found}")
        if check.fix:
            typer.echo(f"{'':8}{check.fix}")
    if any(check.problem for check in checks):
        typer.echo("The embedded sandbox, which is the default, needs none of this.")
        raise typer.Exit(1)


@app.command()
def clean(
    images: Annotated[bool, Option("--images", help="Remove the images that runs built, too.")] = False,
) -> None:
    """Remove the containers, processes and database clones that ended runs left behind, and nothing else."""
    from statewitness.workflows.clean import clean

    typer.echo("\n".join(f"Removed {name}" for name in clean(images)) or "Nothing was left behind.")
