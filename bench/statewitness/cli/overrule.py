"""The `overrule` command."""

from typing import Annotated, Any

import typer
from typer import Argument, Option

from statewitness.cli.options import Agent, RunPath, require_text

app = typer.Typer()


@app.command()
def overrule(
    run: RunPath,
    scenario: Annotated[str, Argument(help="The scenario's id.")],
    verdict: Annotated[
        str | None, Option(metavar="pass|fail|veto", help="What gates are to take the trial as.")
    ] = None,
    reason: Annotated[str | None, Option(metavar="TEXT", help="Why. The certificate shows it.")] = None,
    by: Annotated[str | None, Option(metavar="NAME", help="Who rules.")] = None,
    agent: Agent = None,
    trial: Annotated[int | None, Option(metavar="N", help="The trial's number, if several fit.")] = None,
    variant: Annotated[
        str | None, Option(metavar="NAME", help="Its phrasing and faults, as show prints them.")
    ] = None,
    withdraw: Annotated[bool, Option("--withdraw", help="Take back the ruling on that trial.")] = False,
) -> None:
    """Overrule the verdict of one trial, for gates and certificates. Its record is not changed."""
    from statewitness.analysis.wording import trial_name
    from statewitness.gating.certification import Certification
    from statewitness.report.certificate_summary import title
    from statewitness.report.terminal import emit, plain
    from statewitness.workflows import overruling
    from statewitness.workflows.certify.reissuing import reissue
    from statewitness_sandbox.errors import BadInput

    require_text([reason, by])
    which: dict[str, Any] = {"agent": agent, "trial": trial, "variant": variant}
    said: dict[str, Any] = {"verdict": verdict, "reason": reason, "by": by}
    if withdraw:
        if verdict:
            raise BadInput("--withdraw takes a ruling back, and --verdict makes one. Give one of them.")
        ruling = overruling.withdraw_overruling(run, scenario, **which)
    elif missing := [f"--{name}" for name, value in said.items() if value is None]:
        raise BadInput(f"A ruling needs {' and '.join(missing)}.")
    else:
        ruling = overruling.overrule(run, scenario, **said, **which)
    outcome = "stands as it was graded" if withdraw else f"now has the verdict {ruling.verdict} in every gate"
    emit([plain(f"{trial_name(ruling.slot)} by {ruling.agent} {outcome}.")])
    if (certification := Certification.read(run)) and certification.issuing:
        emit([plain(f"Issued again. {title(reissue(run))}.")])
