"""Issuing a certificate again from the stored trials, after a ruling, a regrade or a change of gate."""

from pathlib import Path

from statewitness.analysis.run import Run, RunLike
from statewitness.gating.certificate import Certificate, issue
from statewitness.gating.certification import Certification, gate_options
from statewitness.gating.decision import gate_of
from statewitness.workflows.certify.changes_since import changes_since
from statewitness.workflows.certify.outputs import write_outputs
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
        overrides = {
            "min_pass": min_pass,
            "scope": scope,
            "words": words,
            "baseline": baseline,
            "common": common,
        }
        rules, stored = gate_of(run, gate, **overrides), certification.issuing
        now = {
            "gate_file": str(gate) if gate else stored.gate_file,
            "gate_options": ({} if gate else stored.gate_options) | gate_options(**overrides),
            "k": max(plan.trials for plan in run.manifest.scenarios.values()),  # a sweep may have raised it
        }
        changed = certification.model_copy(update={"gate": rules, "issuing": stored.model_copy(update=now)})
        certification = changed.following(certification)
        unread = "the agent or the scenarios"
        if stored.gate_file and not gate:
            unread = "the agent, the scenarios or the gate file"
        changes = changes_since(run.manifest, len(stored.left_out))
        certificate = issue(run, certification, holdout=holdout, unread=unread, changes=changes)
        run.folder.remove_certificate()
        certification.write(run.path)
        write_outputs(certificate, run, holdout)
    return certificate
