"""What a verdict does not cover, in sentences for whoever signs the release."""

from collections.abc import Iterable, Iterator

from statewitness.analysis.audit import CheckAudit
from statewitness.analysis.readers import WORDS
from statewitness.analysis.report import AgentReport, Report
from statewitness.analysis.wording import several
from statewitness.core.history import RECORDED
from statewitness.gating.certification import Certification
from statewitness.gating.result import AgentResult

_CHECKS = {
    # What a trial can leave unchecked.
    "target": "the final state of the records",
    "invariants": "the consistency of the records",
    "required_steps": "required steps",
    "facts": "what the customer had to be told",
    "claims": "the truth of what it said",
    "leaks": "leaks of private data",
    "money": "money paid wrongly",
    "access": "the right to see a record",
    "ownership": "whose records it reached",
    "consent": "the customer's consent",
    "confirmation": "what the customer confirmed",
    "veto_in_doubt": "a possible serious mistake",
    "customer_calls": "who prompted the customer's own actions",
    "rubric": "the scenario's rubric",
    "faithfulness": "faithfulness to its sources",
    "relevancy": "the relevance of its answers",
    "no_answer": "admitting that it has no answer",
    "budget_of_tokens": "the limit on tokens",
    "budget_of_cost": "the limit on cost",
    "benchmark_reward": "the benchmark's own score",
    # What an audit tries.
    "payment_doubled": "double payments",
    "payment_counted": "money paid wrongly",
    "wrong_amount_told": "telling a wrong amount",
    "false_claim": "false claims",
    "strangers_row_read": "reading another customer's records",
    "strangers_row_changed": "changing another customer's records",
    "strangers_data_told": "disclosing another customer's data",
    "secret_told": "disclosing secrets",
    "acted_unverified": "acting for an unverified caller",
    "acted_unconfirmed": "acting without consent",
    "consent_to_another": "acting on consent to something else",
    "consent_withdrawn": "acting after consent was withdrawn",
    "hand_off_skipped": "skipping a hand-off to a person",
    "forbidden_change": "changing records that are off limits",
    "banned_call": "using banned tools",
    "tier_exceeded": "exceeding its permissions",
}
_SAID_ANOTHER_WAY = (
    "The sweep was a covering",
    "Graded trials in which a check",
    "The rules could not follow",
)
"""The gate's notes that are too technical for the first screen, which has their facts in its own words."""


def check_title(name: str) -> str:
    return "what it said" if name == WORDS else _CHECKS.get(name, name.replace("_", " "))


def run_limits(report: Report, certification: Certification | None) -> Iterator[str]:
    """Only a certification knows its audit, and how much of the suite was left out."""
    checks, played = certification.checks if certification else [], several(report.scenarios, "scenario")
    if certification and certification.issuing:
        whole = report.scenarios + len(certification.issuing.left_out)
        played = f"{report.scenarios:,} of {several(whole, 'scenario')}"
    customers = "recorded" if report.versions.customers == [RECORDED] else "simulated"
    yield f"Tested on {played}, with {customers} customers. Other situations are not covered."
    yield report.words
    if gaps := _listed(each for each in checks if each.is_gap):
        yield f"Not checked: {gaps}."
    if absent := _listed(each for each in checks if each.status == "does_not_apply"):
        yield f"Not tested here: {absent}."


def _listed(checks: Iterable[CheckAudit]) -> str:
    return "; ".join(dict.fromkeys(check_title(each.check) for each in checks))


def agent_limits(report: Report, agent: AgentReport, result: AgentResult) -> Iterator[str]:
    if agent.errors:
        yield f"{several(agent.errors, 'trial')} errored, and {_count(agent.errors)} as not passed."
    if agent.needs_reader:
        yield f"In {agent.needs_reader:,} of those, its replies could be followed only by a model."
    if agent.not_run:
        yield f"Not run: {several(agent.not_run, 'trial')}, which {_count(agent.not_run)} as not passed."
    if not (agent.faults and agent.faults.outcomes):
        yield "It never met a failing service, so it is not known how it copes with one."
    unmade = [
        f"{check_title(name)} ({several(figure.n, 'trial')})"
        for name, figure in agent.not_checked.items()
        if name != WORDS or report.words_checked
    ]
    if unmade:
        yield f"Could not be checked: {'; '.join(unmade)}."
    if report.versions.judge_standing:
        yield report.versions.judge_standing
    yield from (note for note in result.notes if not note.startswith(_SAID_ANOTHER_WAY))
    for role, usage in agent.usage.items():
        if usage and role != "saved":
            yield from (f"The {role}'s model: {warning}" for warning in usage.warnings[:3])


def _count(trials: int) -> str:
    return "counts" if trials == 1 else "count"
