"""The `list` command."""

from typing import Annotated

import typer
from typer import Argument, Option

app = typer.Typer()


@app.command("list")
def list_(
    suite: Annotated[str | None, Argument(help="By default, all the built-in suites.")] = None,
    policy: Annotated[bool, Option("--policy", help="Print the suite's policy instead.")] = False,
    tools: Annotated[bool, Option("--tools", help="Its tools and events.")] = False,
    tables: Annotated[bool, Option("--tables", help="Its tables and invariants.")] = False,
    makers: Annotated[bool, Option("--makers", help="The kinds of row that `given` can ask for.")] = False,
) -> None:
    """Print the suites, or one suite's scenarios, policy, tools, tables or makers."""
    from statewitness.report.library import scenario_lines, suite_table
    from statewitness.report.terminal import emit
    from statewitness.scenario.suite import built_in_suites, outline_suite
    from statewitness_sandbox.errors import BadInput

    asked = {"policy": policy, "tools": tools, "tables": tables, "makers": makers}
    if parts := [part for part, wanted in asked.items() if wanted]:
        from statewitness.report.domain import domain_lines

        if not suite:
            raise BadInput(f"--{parts[0]} needs a suite, as in: statewitness list shop --{parts[0]}")
        emit(domain_lines((scenario.domain for scenario in outline_suite(suite)), parts))
    elif suite:
        emit(scenario_lines(outline_suite(suite)))
    else:
        emit(suite_table({name: outline_suite(folder) for name, folder in built_in_suites().items()}))
