"""report, compare, gate and certify."""

import typer

app = typer.Typer()
