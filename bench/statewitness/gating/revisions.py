"""What has changed between the playing of a certificate's trials and its issue."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from statewitness.analysis.regrades import verdict_changes
from statewitness.analysis.run import Run
from statewitness.analysis.wording import several
from statewitness.gating.decision import apply_gate
from statewitness.gating.file import Gate
from statewitness.gating.result import verdict_word
from statewitness_sandbox.errors import BadInput


def revisions(run: Run, first_gate: Gate | None, unread: str | None, changes: Sequence[str]) -> Iterator[str]:
    """`unread` names what a certificate that is issued again does not follow, and `changes` those seen."""
    manifest = run.manifest
    if changes:
        yield (
            f"Out of date: since the trials were played, {', and '.join(changes)}. "
            "This is a verdict on what was played. Certify again for one on what is there now."
        )
    if unread:
        yield (
            f"Issued again from stored trials, of a run begun on {manifest.started:%Y-%m-%d}. "
            f"It does not cover any change to {unread} since then."
        )
    if manifest.regrades:
        changed = {slot for slot, _ in verdict_changes(run)}
        yield f"The trials were graded again, which changed the result of {several(len(changed), 'trial')}."
    if first_gate:
        text = "The gate was changed after trials had been played."
        with suppress(BadInput):  # its baseline may be gone
            word = verdict_word(apply_gate(first_gate, run).verdict, certificate=True)
            text += f" By the first gate, the result is {word}."
        yield text
