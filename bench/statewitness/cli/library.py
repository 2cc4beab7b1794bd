"""The `list` command."""

from typing import Annotated

import typer
from typer import Argument

app = typer.Typer()


@app.command("list")
def list_(suite: Annotated[str | None, Argument(help="By default, all the built-in suites.")] = None) -> None:
    """Print the suites, or one suite's scenarios and clause coverage."""
    from statewitness.report.library import scenario_lines, suite_table
    from statewitness.report.terminal import emit
    from statewitness.scenario.suite import built_in_suites, outline_suite

    if suite:
        emit(scenario_lines(outline_suite(suite)))
    else:
        emit(suite_table({name: outline_suite(folder) for name, folder in built_in_suites().items()}))
