"""Tell whether a tool-using agent is safe to release, from what it does to the database.

Names load on first use, so that `--help`, and a container that needs only the authoring API, start quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from statewitness.agents.session import Reply as Reply
    from statewitness.agents.session import Session as Session
    from statewitness.analysis.clauses import clause_coverage as clause_coverage
    from statewitness.analysis.comparison import compare as compare
    from statewitness.analysis.judge_calibration import calibration_of as calibration_of
    from statewitness.analysis.report import build_report as build_report
    from statewitness.analysis.run import Run as Run
    from statewitness.analysis.score import Score as Score
    from statewitness.core.finding import Finding as Finding
    from statewitness.core.finding import NotChecked as NotChecked
    from statewitness.core.history import History as History
    from statewitness.core.options import Options as Options
    from statewitness.core.record import Trial as Trial
    from statewitness.gating.certificate import Certificate as Certificate
    from statewitness.gating.decision import gate as gate
    from statewitness.gating.file import load_gate as load_gate
    from statewitness.gating.sample_size import reach as reach
    from statewitness.report.html import write_html as write_html
    from statewitness.report.show import show as show
    from statewitness.scenario.format import json_schema as json_schema
    from statewitness.scenario.row_files import load_rows as load_rows
    from statewitness.scenario.scenario import Scenario as Scenario
    from statewitness.scenario.suite import built_in_suites as built_in_suites
    from statewitness.scenario.suite import load_suite as load_suite
    from statewitness.workflows.audit import Audit as Audit
    from statewitness.workflows.audit import audit as audit
    from statewitness.workflows.certify import AuditFailed as AuditFailed
    from statewitness.workflows.certify import certify as certify
    from statewitness.workflows.importing.cases import import_cases as import_cases
    from statewitness.workflows.importing.log import import_log as import_log
    from statewitness.workflows.importing.tau_airline import import_tau_airline as import_tau_airline
    from statewitness.workflows.importing.tau_retail import import_tau_retail as import_tau_retail
    from statewitness.workflows.init import init as init
    from statewitness.workflows.regrade.regrader import regrade as regrade
    from statewitness.workflows.review.labels import export_review as export_review
    from statewitness.workflows.review.labels import import_labels as import_labels
    from statewitness.workflows.run import replay as replay
    from statewitness.workflows.run import run as run
    from statewitness.workflows.run import run_trial as run_trial
    from statewitness.workflows.run import sweep as sweep
    from statewitness.workflows.serve import LiveTrial as LiveTrial
    from statewitness.workflows.serve import serve as serve
    from statewitness_sandbox import *  # noqa: F403
    from statewitness_sandbox.docker.clean import clean as clean
    from statewitness_sandbox.docker.doctor import diagnose as diagnose
    from statewitness_services.knowledge import Article as Article
    from statewitness_services.knowledge import KnowledgeBase as KnowledgeBase

_HOMES = {
    "statewitness.workflows.regrade.regrader": "regrade",
    "statewitness.workflows.run": "replay run run_trial sweep",
    "statewitness.workflows.audit": "audit Audit",
    "statewitness.workflows.certify": "certify AuditFailed",
    "statewitness.gating.certificate": "Certificate",
    "statewitness.core.finding": "Finding NotChecked",
    "statewitness.core.history": "History",
    "statewitness.workflows.serve": "LiveTrial serve",
    "statewitness.gating.file": "load_gate",
    "statewitness.gating.decision": "gate",
    "statewitness.gating.sample_size": "reach",
    "statewitness.workflows.importing.cases": "import_cases",
    "statewitness.workflows.importing.log": "import_log",
    "statewitness.scenario.row_files": "load_rows",
    "statewitness.workflows.importing.tau_airline": "import_tau_airline",
    "statewitness.workflows.importing.tau_retail": "import_tau_retail",
    "statewitness.analysis.judge_calibration": "calibration_of",
    "statewitness.workflows.review.labels": "export_review import_labels",
    "statewitness.core.options": "Options",
    "statewitness.report.html": "write_html",
    "statewitness.analysis.clauses": "clause_coverage",
    "statewitness.analysis.report": "build_report",
    "statewitness.report.show": "show",
    "statewitness.core.record": "Trial",
    "statewitness.analysis.run": "Run",
    "statewitness.analysis.score": "Score",
    "statewitness.scenario.format": "json_schema",
    "statewitness.scenario.scenario": "Scenario",
    "statewitness.scenario.suite": "load_suite built_in_suites",
    "statewitness.agents.session": "Reply Session",
    "statewitness.workflows.init": "init",
    "statewitness.analysis.comparison": "compare",
    "statewitness_sandbox.docker.clean": "clean",
    "statewitness_sandbox.docker.doctor": "diagnose",
    "statewitness_services.knowledge": "Article KnowledgeBase",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in __dir__():
            raise AttributeError(f"module 'statewitness' has no attribute {name!r}")
        return getattr(import_module(_HOME_OF.get(name, "statewitness_sandbox")), name)

    def __dir__():
        return [*_HOME_OF, *import_module("statewitness_sandbox").__all__]
