"""The audit, the trials, the sweep, the gate and the report, in one run folder."""

from statewitness.certifying.certificate import Certificate
from statewitness.certifying.certifier import certify
from statewitness.certifying.soundness import AuditFailed

__all__ = ["AuditFailed", "Certificate", "certify"]
