"""The files that a certification leaves in its run folder."""

from pathlib import Path

from statewitness.analysis.run import Run
from statewitness.report.data import to_json
from statewitness.report.gate import escape_markdown, junit, markdown
from statewitness.report.html import write_html
from statewitness.store.folder import MANIFEST
from statewitness.workflows.certify.certificate import Certificate
from statewitness.workflows.certify.wording import sections
from statewitness_sandbox import BadInput

JSON = "certificate.json"
MARKDOWN = "certificate.md"
JUNIT = "junit.xml"
REPORT = "report.html"
_NAMES = (JSON, MARKDOWN, JUNIT, REPORT)


def require_room(folder: Path) -> None:
    """Files of these names outside a run folder are the user's own."""
    taken = [name for name in _NAMES if (folder / name).exists()]
    if taken and not (folder / MANIFEST).exists():
        raise BadInput(f"{folder / taken[0]} would be replaced, and is not from a run. Use another --out.")


def withdraw(folder: Path) -> None:
    """An earlier sitting's pass must not outlive a later one that is stopped half way."""
    for name in _NAMES:
        (folder / name).unlink(missing_ok=True)


def write_outputs(certificate: Certificate, run: Run, holdout: bool) -> None:
    parts = sections(certificate)
    lines = [f"# Certificate: {certificate.verdict}"]
    for heading, items in parts:
        lines += ["", f"## {escape_markdown(heading)}", "", *(f"- {escape_markdown(item)}" for item in items)]
    texts = {
        JUNIT: junit(certificate.gate),
        MARKDOWN: "\n".join([*lines, "", markdown(certificate.gate)]),
        JSON: to_json(certificate) + "\n",
    }
    for name, text in texts.items():
        (run.path / name).write_text(text, encoding="utf-8", errors="backslashreplace", newline="")
    write_html(run, run.path / REPORT, gate=certificate.gate, certificate=parts, holdout=holdout)
