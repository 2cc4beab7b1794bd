"""The bench checks itself: right conversations must pass each scenario, and wrong ones must not."""

from statewitness.workflows.audit.auditor import audit
from statewitness.workflows.audit.results import Audit, Problem, ScenarioAudit

__all__ = ["Audit", "Problem", "ScenarioAudit", "audit"]
