"""The audit, the trials, the sweep, the gate and the report, in one run folder."""

from statewitness.workflows.certify.certifier import certify
from statewitness.workflows.certify.first_audit import AuditFailed

__all__ = ["AuditFailed", "certify"]
