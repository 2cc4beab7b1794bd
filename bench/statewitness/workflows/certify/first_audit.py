"""The audit before a certification: one seed and one phrasing, in the embedded sandbox, with no model."""

from collections.abc import Sequence

from statewitness.analysis.audit import Audit, Problem
from statewitness.core.options import Options
from statewitness.scenario.scenario import Scenario
from statewitness.workflows.audit.auditor import AuditOptions, audit_scenarios


class AuditFailed(Exception):
    """The suite could pass a wrong agent or fail a right one, so no agent was run."""

    def __init__(self, audit: Audit) -> None:
        problems = [f"{each.scenario}: {problem}" for each in audit.scenarios for problem in each.problems]
        super().__init__("\n".join(["The suite failed its audit, so no agent was run.", *problems]))
        self.audit = audit


def require_audit_pass(scenarios: Sequence[Scenario], options: Options, holdout: bool) -> Audit:
    settings = AuditOptions(
        seed=options.seed, seeds=1, phrasings=(), workers=options.workers, progress=options.progress
    )
    audit = audit_scenarios(scenarios, settings, name_holdouts=holdout)
    for scenario, result in zip(scenarios, audit.scenarios, strict=True):
        if scenario.file.split == "holdout" and not holdout:
            result.scenario = "a holdout scenario"
            result.problems = [
                Problem(p.kind, "Not shown.", "Add --holdout to see it.") for p in result.problems
            ]
    if not audit.ok:
        raise AuditFailed(audit)
    return audit
