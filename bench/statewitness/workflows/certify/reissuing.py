"""Issuing a certificate again from the stored trials, after a ruling, a regrade or a change of gate."""

from pathlib import Path

from statewitness.analysis.run import Run, RunLike
from statewitness.gating.certificate import Certificate, issue
from statewitness.gating.certification import Certification
from statewitness.gating.decision import gate_of
from statewitness.workflows.certify.outputs import remove_outputs, write_outputs
from statewitness_sandbox.errors import BadInput


def reissue(
    run: RunLike,
    gate: str | Path | None = None,
    *,
    min_pass: float | None = None,
    scope: str | None = None,
    words: str | None = None,
    baseline: str | Path | None = None,
    common: bool = False,
    holdout: bool = False,
) -> Certificate:
    """No agent is run and no audit is made. A gate given here becomes the folder's own."""
    run = Run(Run.of(run).path)  # a run that was opened earlier may not have seen every record
    with run.folder.locked():
        if not (certification := Certification.read(run.path)) or not certification.issuing:
            raise BadInput(
                f"{run.path} was not made by this version's certify, so there is no audit to issue a "
                "certificate on. Use certify, or gate."
            )
        rules = gate_of(
            run, gate, min_pass=min_pass, scope=scope, words=words, baseline=baseline, common=common
        )
        issuing = certification.issuing.model_copy(update={"gate_file": str(gate)} if gate else {})
        certification = certification.model_copy(update={"gate": rules, "issuing": issuing})
        certificate = issue(run, certification, holdout=holdout)
        remove_outputs(run.path)
        certification.write(run.path)
        write_outputs(certificate, run, holdout)
    return certificate
