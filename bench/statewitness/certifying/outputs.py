"""The files that a certification leaves in its run folder."""

from pathlib import Path

from statewitness.certifying.certificate import Certificate
from statewitness.certifying.wording import sections
from statewitness.gating.outputs import escape_markdown, junit, markdown
from statewitness.report.data import to_json
from statewitness.report.html import write_html
from statewitness.runs.results import Run

JSON = "certificate.json"
MARKDOWN = "certificate.md"
JUNIT = "junit.xml"
REPORT = "report.html"


def withdraw(folder: Path) -> None:
    """An earlier sitting's pass must not outlive a later one that is stopped half way."""
    for name in (JSON, MARKDOWN, JUNIT, REPORT):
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
