"""Putting the file together. Figures are laid out here; lists and trials, in the browser, on demand."""

from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from statewitness.analysis.report import build_report
from statewitness.analysis.run import Run, RunLike
from statewitness.analysis.wording import number, percent, several
from statewitness.core.masking import mask
from statewitness.gating import decision
from statewitness.gating.result import AgentResult, GateResult
from statewitness.report.comparison import change_lines
from statewitness.report.destination import writing
from statewitness.report.html import charts
from statewitness.report.html.archive import Archive
from statewitness.report.terminal import CALIBRATION, plain
from statewitness_sandbox.faults.registry import fault_kinds

CertificateSections = Sequence[tuple[str, Sequence[str]]]

_TEMPLATES = Path(__file__).with_name("templates")
_SHORTEST_KEY = 6


def write_html(
    run: RunLike,
    path: str | Path,
    *,
    gate: GateResult | None = None,
    certificate: CertificateSections | None = None,
    holdout: bool = False,
) -> Path:
    """Write the report of the agents that `gate` judged: by default all, by the default gate.

    `certificate` is headings, each with its lines, to show on the overview.
    """
    run, path = Run.of(run), Path(path)
    gate = gate or decision.gate(run, holdout=holdout)
    names = [each.agent for each in gate.agents]
    report = build_report(run, agent=names[0] if len(names) == 1 else None, holdout=holdout)
    figures = {each.agent: each for each in report.agents}
    archive = Archive(run, names, holdout)
    style, script = _asset("report.css"), _asset("elements.js", "trial.js", "list.js", "routes.js")
    page = _environment().get_template("report.html")
    text = page.render(
        report=report,
        agents=[(figures[each.agent], each, _baseline_lines(each, archive)) for each in gate.agents],
        certificate=certificate or (),
        plans=run.manifest.scenarios,
        archive=archive,
        style=style,
        script=script,
        policy=f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; "
        "img-src data:; base-uri 'none'; form-action 'none'",
    )
    with writing(path, run.path) as file:
        file.write(text)
    return path


def _baseline_lines(result: AgentResult, archive: Archive) -> list[str]:
    """The gate may have been asked to name holdouts although the report was not."""
    return list(change_lines(result.baseline.naming_only(archive.scenarios))) if result.baseline else []


def _asset(*names: str) -> Markup:
    return Markup("".join((_TEMPLATES / name).read_text(encoding="utf-8") for name in names))


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _visible(value: object) -> object:
    """Escaping stops markup, but not a NUL or a character that reverses the text's direction."""
    if type(value) is not str:
        return value
    text = mask(value) if len(value) > _SHORTEST_KEY else value  # a run of format 1 may hold a credential
    return text if text.isprintable() else plain(text).plain


def _words(name: str) -> str:
    return name[:1].upper() + name[1:].replace("_", " ")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_visible,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # a page is rendered once, so folding constants costs more than it saves
    )
    environment.filters |= {
        "percent": percent,
        "number": number,
        "several": several,
        "words": _words,
        "count": "{:,.0f}".format,
    }
    environment.globals |= {"charts": charts, "CALIBRATION": CALIBRATION, "KINDS": list(fault_kinds())}
    return environment
