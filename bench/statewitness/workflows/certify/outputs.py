"""The files that a certification leaves in its run folder."""

from pathlib import Path

from statewitness.analysis.run import Run
from statewitness.gating.certificate import Certificate
from statewitness.report.certificate import certificate_markdown, sections
from statewitness.report.certificate_summary import title
from statewitness.report.data import to_json
from statewitness.report.html.page import write_html
from statewitness.report.junit import junit
from statewitness.store.folder import (
    CERTIFICATE_FILES,
    CERTIFICATE_JSON,
    CERTIFICATE_MARKDOWN,
    CERTIFICATION,
    JUNIT,
    MANIFEST,
    REPORT,
)
from statewitness_sandbox import BadInput


def require_no_user_files(folder: Path) -> None:
    """Refuse to overwrite files with our names in a folder that is not a run: they are the user's own."""
    taken = [name for name in (*CERTIFICATE_FILES, CERTIFICATION) if (folder / name).exists()]
    if taken and not (folder / MANIFEST).exists():
        raise BadInput(f"{folder / taken[0]} would be replaced, and is not from a run. Use another --out.")


def write_outputs(certificate: Certificate, run: Run, holdout: bool) -> None:
    texts = {
        JUNIT: junit(certificate.gate, f"{title(certificate)}. {certificate.words}", certificate=True),
        CERTIFICATE_MARKDOWN: certificate_markdown(certificate),
        CERTIFICATE_JSON: to_json(certificate) + "\n",
    }
    for name, text in texts.items():
        (run.path / name).write_text(text, encoding="utf-8", errors="backslashreplace", newline="")
    parts = sections(certificate)
    write_html(
        run,
        run.path / REPORT,
        gate=certificate.gate,
        certificate=parts,
        revisions=certificate.revisions,
        holdout=holdout,
    )
