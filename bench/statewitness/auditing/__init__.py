"""The bench checks itself: right conversations must pass each scenario, and wrong ones must not."""

from statewitness.auditing.auditor import audit
from statewitness.auditing.results import Audit, Problem, ScenarioAudit

__all__ = ["Audit", "Problem", "ScenarioAudit", "audit"]
