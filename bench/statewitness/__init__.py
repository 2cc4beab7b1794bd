"""Tell whether a tool-using agent is safe to release, from what it does to the database.

Names load on first use, so that `--help`, and a container that needs only the authoring API, start quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from statewitness.api import replay as replay
    from statewitness.api import run as run
    from statewitness.api import run_trial as run_trial
    from statewitness.api import sweep as sweep
    from statewitness.auditing import Audit as Audit
    from statewitness.auditing import audit as audit
    from statewitness.certifying import AuditFailed as AuditFailed
    from statewitness.certifying import Certificate as Certificate
    from statewitness.certifying import certify as certify
    from statewitness.checks.finding import Finding as Finding
    from statewitness.gateway.live import LiveTrial as LiveTrial
    from statewitness.gateway.live import serve as serve
    from statewitness.gating.file import load_gate as load_gate
    from statewitness.gating.judge import gate as gate
    from statewitness.gating.reach import reach as reach
    from statewitness.importers.cases import import_cases as import_cases
    from statewitness.importers.log import import_log as import_log
    from statewitness.importers.rows import load_rows as load_rows
    from statewitness.importers.tau_airline import import_tau_airline as import_tau_airline
    from statewitness.importers.tau_retail import import_tau_retail as import_tau_retail
    from statewitness.judging.calibration import calibration_of as calibration_of
    from statewitness.judging.review import export_review as export_review
    from statewitness.judging.review import import_labels as import_labels
    from statewitness.options import Options as Options
    from statewitness.report.html import write_html as write_html
    from statewitness.report.library import clause_coverage as clause_coverage
    from statewitness.report.results import build_report as build_report
    from statewitness.report.show import show as show
    from statewitness.runs.record import Trial as Trial
    from statewitness.runs.results import Run as Run
    from statewitness.runs.results import Score as Score
    from statewitness.scenario.format import json_schema as json_schema
    from statewitness.scenario.scenario import Scenario as Scenario
    from statewitness.scenario.suite import built_in_suites as built_in_suites
    from statewitness.scenario.suite import load_suite as load_suite
    from statewitness.session import Reply as Reply
    from statewitness.session import Session as Session
    from statewitness.starter import init as init
    from statewitness.stats.comparison import compare as compare
    from statewitness_sandbox import *  # noqa: F403
    from statewitness_sandbox.docker.clean import clean as clean
    from statewitness_sandbox.docker.doctor import diagnose as diagnose
    from statewitness_services.knowledge import Article as Article
    from statewitness_services.knowledge import KnowledgeBase as KnowledgeBase

_HOMES = {
    "statewitness.api": "replay run run_trial sweep",
    "statewitness.auditing": "audit Audit",
    "statewitness.certifying": "certify Certificate AuditFailed",
    "statewitness.checks.finding": "Finding",
    "statewitness.gateway.live": "LiveTrial serve",
    "statewitness.gating.file": "load_gate",
    "statewitness.gating.judge": "gate",
    "statewitness.gating.reach": "reach",
    "statewitness.importers.cases": "import_cases",
    "statewitness.importers.log": "import_log",
    "statewitness.importers.rows": "load_rows",
    "statewitness.importers.tau_airline": "import_tau_airline",
    "statewitness.importers.tau_retail": "import_tau_retail",
    "statewitness.judging.calibration": "calibration_of",
    "statewitness.judging.review": "export_review import_labels",
    "statewitness.options": "Options",
    "statewitness.report.html": "write_html",
    "statewitness.report.library": "clause_coverage",
    "statewitness.report.results": "build_report",
    "statewitness.report.show": "show",
    "statewitness.runs.record": "Trial",
    "statewitness.runs.results": "Run Score",
    "statewitness.scenario.format": "json_schema",
    "statewitness.scenario.scenario": "Scenario",
    "statewitness.scenario.suite": "load_suite built_in_suites",
    "statewitness.session": "Reply Session",
    "statewitness.starter": "init",
    "statewitness.stats.comparison": "compare",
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
