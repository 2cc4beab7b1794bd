"""The `schema` command."""

from typing import Annotated

import typer
from typer import Argument, Option

app = typer.Typer()

_MODELS = {
    "scenario": "statewitness.scenario.format:ScenarioFile",
    "gate": "statewitness.gating.file:Gate",
    "config": "statewitness.core.config:ConfigFile",
    "backend": "statewitness_sandbox.backend.config:BackendFile",
    "trial": "statewitness.core.record:Trial",
    "adapter": "statewitness_sandbox.benchmark.protocol:Replies",
}


@app.command()
def schema(
    kind: Annotated[str, Argument(metavar="[KIND]", help=f"One of {', '.join(_MODELS)}.")] = "scenario",
    keys: Annotated[bool, Option("--keys", help="Print tables of its keys instead, to read.")] = False,
) -> None:
    """Print the JSON Schema of a kind of file, or what its keys mean."""
    import json
    from pkgutil import resolve_name

    from statewitness.core.keys import schema_of
    from statewitness.report.key_tables import key_tables
    from statewitness_sandbox.errors import BadInput, unknown

    if kind not in _MODELS:
        raise BadInput(unknown("kind of file", kind, _MODELS))
    found = schema_of(resolve_name(_MODELS[kind]))
    typer.echo(key_tables(found) if keys else json.dumps(found, indent=1))
