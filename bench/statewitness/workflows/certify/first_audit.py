"""The audit that comes first: one seed and one phrasing, in the process, with no model."""

from collections.abc import Sequence

from statewitness.agents.reference import Reference
from statewitness.core.options import Options
from statewitness.customers.factory import CustomerFactory
from statewitness.scenario.scenario import Scenario
from statewitness.trial.job import Job
from statewitness.workflows.audit.auditor import unexamined
from statewitness.workflows.audit.examination import examine
from statewitness.workflows.audit.results import Audit, Problem
from statewitness_sandbox.embedded import Embedded


class AuditFailed(Exception):
    """The suite could pass a wrong agent or fail a right one, so no agent was run."""

    def __init__(self, audit: Audit) -> None:
        problems = [f"{each.scenario}: {problem}" for each in audit.scenarios for problem in each.problems]
        super().__init__("\n".join(["The suite failed its audit, so no agent was run.", *problems]))
        self.audit = audit


def require_sound(scenarios: Sequence[Scenario], options: Options, holdout: bool) -> Audit:
    results, sandbox = [], Embedded()
    for scenario, customers in zip(scenarios, CustomerFactory(Options()).phrasings(scenarios), strict=True):
        result = unexamined(scenario)
        examine(
            result, [Job(scenario, Reference(), it, phrasing=name) for name, it in customers.items()], sandbox
        )
        sandbox.release(scenario.initial_state)
        if scenario.file.split == "holdout" and not holdout:
            result.scenario = "a holdout scenario"
            result.problems = [
                Problem(p.kind, "Not shown.", "Add --holdout to see it.") for p in result.problems
            ]
        results.append(result)
        options.progress(len(results), len(scenarios))
    audit = Audit(results, [options.seed])
    if not audit.ok:
        raise AuditFailed(audit)
    return audit
