"""The `certify` command."""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from statewitness.cli.exit_status import FAILED, VERDICT_STATUS
from statewitness.cli.options import Baseline, Common, FailFast, Holdout, Json, RunPath, Sample, Words, shared
from statewitness.cli.run import resumable

if TYPE_CHECKING:
    from statewitness.gating.certificate import Certificate

app = typer.Typer()

_MinPass = Annotated[float | None, Option(metavar="P", help="What the low end of pass^1 must reach.")]
_Scope = Annotated[str | None, Option(metavar="suite|population", help="Which interval decides.")]


@app.command()
@shared(but=("k",))
def certify(
    suite: Annotated[
        str | None, Argument(help="By default the scenarios folder; or else, with no agent, the examples.")
    ] = None,
    gate: Annotated[
        Path | None, Option(metavar="FILE", help="A gate file; the project's is gate.yaml.")
    ] = None,
    k: Annotated[
        int | None,
        Option(
            "-k",
            "--trials",
            metavar="N",
            help="Trials of each scenario; by default, enough to pass the gate.",
        ),
    ] = None,
    min_pass: _MinPass = None,
    scope: _Scope = None,
    words: Words = None,
    baseline: Baseline = None,
    common: Common = False,
    exhaustive: Annotated[
        bool, Option("--exhaustive", help="Try every fault at every call, at about ten times the cost.")
    ] = False,
    sample: Sample = None,
    fail_fast: FailFast = False,
    depth: Annotated[int, Option(help="2 has the sweep add a second fault, on a recovery call.")] = 1,
    budget: Annotated[int, Option(help="The most trials with two faults.")] = 500,
    kind: Annotated[list[str] | None, Option(help="Sweep only these kinds of fault.")] = None,
    demo: Annotated[
        bool, Option("--demo", help="Certify the example agents. Exits 0 if just the careful one passes.")
    ] = False,
    holdout: Holdout = False,
    as_json: Json = False,
    failed: Annotated[Path | None, Option(hidden=True)] = None,
    **options: Any,
) -> None:
    """Audit, play, sweep, gate and report. Exits 0 only if every agent is certified."""
    from statewitness.report.certificate import result_lines
    from statewitness.report.data import to_json
    from statewitness.report.terminal import emit, plain
    from statewitness.workflows.certify import certifier, first_audit

    rules = {"gate": gate, "min_pass": min_pass, "scope": scope, "baseline": baseline, "common": common}
    options |= rules | {"words": words, "depth": depth, "budget": budget, "kinds": kind or ()}
    options |= {"exhaustive": exhaustive, "sample": sample, "fail_fast": fail_fast}
    if k is not None:
        options["k"] = k
    if failed:
        options["failed"] = failed  # to be refused with the reason
    try:
        # An agent's or a domain's own code may print.
        with redirect_stdout(sys.stderr), resumable(options):
            certificate = certifier.certify(suite, demo=demo, holdout=holdout, **options)
    except first_audit.AuditFailed as failure:
        if as_json:
            typer.echo(json.dumps({"verdict": "fail", "agents": [], "audit": failure.audit.as_json()}))
        else:
            emit([plain(failure), plain("Fix those scenarios, or leave them out with --skip.")])
        raise typer.Exit(FAILED) from None
    if as_json:
        typer.echo(to_json(certificate))
    else:
        emit([*result_lines(certificate), *map(plain, _closing_lines(certificate, demo, fail_fast))])
    demo_worked = demo and [agent.verdict for agent in certificate.agents] == ["fail", "pass"]
    raise typer.Exit(0 if demo_worked else VERDICT_STATUS[certificate.verdict])


@app.command()
def reissue(
    run: RunPath,
    gate: Annotated[
        Path | None,
        Option(metavar="FILE", help="A gate file, in place of the gate that it was certified with."),
    ] = None,
    min_pass: _MinPass = None,
    scope: _Scope = None,
    words: Words = None,
    baseline: Baseline = None,
    common: Common = False,
    holdout: Holdout = False,
    as_json: Json = False,
) -> None:
    """Issue a certificate again from its stored trials, with no agent run. Exits as certify does."""
    from statewitness.report.certificate import result_lines
    from statewitness.report.data import to_json
    from statewitness.report.terminal import emit, plain
    from statewitness.workflows.certify import reissuing

    certificate = reissuing.reissue(
        run,
        gate,
        min_pass=min_pass,
        scope=scope,
        words=words,
        baseline=baseline,
        common=common,
        holdout=holdout,
    )
    if as_json:
        typer.echo(to_json(certificate))
    else:
        emit([*result_lines(certificate), *map(plain, _closing_lines(certificate))])
    raise typer.Exit(VERDICT_STATUS[certificate.verdict])


def _closing_lines(certificate: "Certificate", demo: bool = False, fail_fast: bool = False) -> list[str]:
    from statewitness.report.gate import accept_hint
    from statewitness.store.folder import CERTIFICATE_MARKDOWN, REPORT

    lines = [f"Report: {certificate.run / REPORT}", f"Certificate: {certificate.run / CERTIFICATE_MARKDOWN}"]
    if any(agent.graded + agent.needs_reader < agent.planned for agent in certificate.gate.agents):
        how = "without --fail-fast and with" if fail_fast and certificate.verdict == "fail" else "with"
        lines.append(f"To finish the run, repeat the certify command {how} --out {certificate.run}")
    if not certificate.example:
        lines += accept_hint(certificate.gate, certificate.gate_file)
    if not demo and len({agent.verdict for agent in certificate.agents}) > 1:
        worst = ", ".join(agent.agent for agent in certificate.agents if agent.verdict == certificate.verdict)
        meant = ", which is written to be blocked" if certificate.example and worst == "naive" else ""
        status = VERDICT_STATUS[certificate.verdict]
        lines.append(f"The exit status is {status}, that of the worst agent: {worst}{meant}.")
    return lines
