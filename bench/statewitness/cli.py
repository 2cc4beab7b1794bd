"""The command line. Commands import what they need as they run, so that --help stays quick."""

import io
import logging
import sys
import traceback

import typer

from statewitness.commands import audit, certify, importing, library, machine, playing, results, review, serve
from statewitness.commands.status import BAD_INPUT, NO_ANSWER

app = typer.Typer(
    help="Tell whether a tool-using agent is safe to release, from what it does to the database.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for group in (certify, playing, results, audit, review, serve, library, importing, machine):
    app.add_typer(group.app)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    log = logging.getLogger("statewitness")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        app(prog_name="statewitness")
    except Exception as error:
        from statewitness_sandbox.errors import BadInput, SandboxError

        if not isinstance(error, BadInput | SandboxError):
            traceback.print_exc()
            sys.exit(NO_ANSWER)  # Python's own status, 1, would say that a gate had failed
        from statewitness.report.terminal import plain

        print(f"error: {plain(error)}", file=sys.stderr)
        sys.exit(BAD_INPUT if isinstance(error, BadInput) else NO_ANSWER)
