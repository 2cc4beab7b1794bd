"""The command line. Commands import what they need as they run, so that --help stays quick."""

import errno
import logging
import sys
import traceback
from typing import Annotated

import typer

from statewitness.cli import (
    accept,
    audit,
    certify,
    compare,
    docker,
    draft,
    examine,
    gate,
    importing,
    library,
    overrule,
    report,
    review,
    run,
    schema,
    serve,
)
from statewitness.cli.exit_status import BAD_INPUT, NO_ANSWER
from statewitness.cli.streams import tolerant_stream
from statewitness.core.garbage import collect_garbage_less_often

app = typer.Typer(
    help="Tell whether a tool-using agent is safe to release, from what it does to the database.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for group in (
    certify,
    run,
    report,
    compare,
    gate,
    accept,
    overrule,
    audit,
    examine,
    review,
    serve,
    draft,
    library,
    schema,
    importing,
    docker,
):
    app.add_typer(group.app)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"statewitness {version('statewitness')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    collect_garbage_less_often()
    sys.stdout, sys.stderr = tolerant_stream(sys.stdout), tolerant_stream(sys.stderr)
    log = logging.getLogger("statewitness")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        app(prog_name="statewitness")
    except Exception as error:
        from statewitness_sandbox.errors import BadInput, SandboxError

        if not isinstance(error, BadInput | SandboxError | OSError):
            traceback.print_exc()
            sys.exit(NO_ANSWER)  # Python's own status, 1, would say that a gate had failed
        from statewitness.report.terminal import plain

        print(f"error: {plain(error)}", file=sys.stderr)
        bad_path = isinstance(error, OSError) and error.filename and error.errno != errno.ENOSPC
        sys.exit(BAD_INPUT if isinstance(error, BadInput) or bad_path else NO_ANSWER)
