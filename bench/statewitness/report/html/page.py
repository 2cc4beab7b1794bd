"""Putting the file together. Figures are laid out here; lists and trials, in the browser, on demand."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from statewitness.analysis.capabilities import CAPABILITIES
from statewitness.analysis.report import build_report
from statewitness.analysis.run import Run, RunLike
from statewitness.gating import decision
from statewitness.gating.certification import Certification
from statewitness.gating.holdouts import HoldoutMask
from statewitness.gating.result import AgentResult, GateResult, verdict_word
from statewitness.report.certificate_summary import reasons
from statewitness.report.comparison import change_lines
from statewitness.report.destination import writing
from statewitness.report.html.archive import Archive
from statewitness.report.html.rendering import render
from statewitness.report.plain_limits import agent_limits, check_title, run_limits

CertificateSections = Sequence[tuple[str, Sequence[str]]]


def write_html(
    run: RunLike,
    path: str | Path,
    *,
    gate: GateResult | None = None,
    certificate: CertificateSections | None = None,
    revisions: Sequence[str] = (),
    holdout: bool = False,
) -> Path:
    """Write the report of the agents that `gate` judged: by default all, by the default gate.

    `certificate` is headings, each with its lines, for a page of their own. Its `revisions` open the report.
    """
    run, path = Run.of(run), Path(path)
    gate = gate or decision.gate(run, holdout=holdout)
    names = [each.agent for each in gate.agents]
    report = build_report(run, agent=names[0] if len(names) == 1 else None, holdout=holdout)
    figures = {each.agent: each for each in report.agents}
    archive = Archive(run, names, holdout)
    # The gate may have been asked to name holdouts although the report was not.
    mask = HoldoutMask(run.manifest, gate.gate, holdout)
    results = [replace(each, exceptions=list(map(mask.exception, each.exceptions))) for each in gate.agents]
    for exception in (exception for each in results for exception in each.exceptions):
        archive.remark(exception.trials, str(exception))
    certification = Certification.read(run.path)
    text = render(
        "report.html",
        report=report,
        agents=[(figures[each.agent], each, _baseline_lines(each, archive)) for each in results],
        certificate=certificate or (),
        limits=[*run.manifest.caveats, *revisions, *run_limits(report, certification)],
        word=partial(verdict_word, certificate=bool(certificate and certification)),
        why=partial(reasons, gate=gate.gate),
        agent_limits=agent_limits,
        check_title=check_title,
        capabilities=CAPABILITIES,
        plans=run.manifest.scenarios,
        archive=archive,
    )
    with writing(path, run.path) as file:
        file.write(text)
    return path


def _baseline_lines(result: AgentResult, archive: Archive) -> list[str]:
    return list(change_lines(result.baseline.naming_only(archive.scenarios))) if result.baseline else []
