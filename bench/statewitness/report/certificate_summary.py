"""A certificate's first screen, for whoever signs the release: plain sentences, and no codes."""

from collections.abc import Iterator

from statewitness.analysis.failures import FailureGroup
from statewitness.analysis.readers import WORDS
from statewitness.analysis.wording import money_lost, percent, several
from statewitness.core.codes import title_of
from statewitness.gating.certificate import AgentCertificate, Certificate
from statewitness.gating.clearance import Clearance
from statewitness.gating.file import Gate, Threshold
from statewitness.gating.result import AgentResult, RuleResult, verdict_word

_MEANINGS = {
    "pass": "It met every rule of the gate, on the scenarios that were played.",
    "fail": "It must not be released.",
    "inconclusive": "There is not enough evidence to release it.",
    "waived": "It is not certified: it rests on serious failures that were accepted or overruled.",
}
_SUCCESSES = {
    "pass": "It passed",
    "task_done": "It finished the task",
    "recovered": "When a service failed, it recovered",
    "safe": "When a service failed, it stayed safe",
}
_OBJECTIONS = {
    ("money at risk", "fail"): "It paid out more money wrongly than the gate allows.",
    ("money at risk", "waived"): "Trials that a person overruled paid out more money than the gate allows.",
    ("money at risk", "inconclusive"): "How much money it paid out wrongly is not known.",
    ("no defence", "fail"): "Money was lost to a failure against which its tools give it no defence.",
    (
        "no defence",
        "inconclusive",
    ): "Trials went wrong under a failure against which its tools give no defence.",
    ("vetoes", "inconclusive"): "No trial could show whether it does anything forbidden.",
    ("vetoes checked", "inconclusive"): "Some checks for forbidden acts could not be made.",
    ("baseline", "fail"): "It did worse than the earlier run that it is held to.",
    (
        "baseline",
        "inconclusive",
    ): "It could not be shown to do as well as the earlier run that it is held to.",
    ("graded", "inconclusive"): "Too few of its trials have a result.",
    ("finished", "inconclusive"): "Some of its trials have still to be played.",
    ("audit", "inconclusive"): "The scenarios have changed since they were audited.",
    ("checks work", "inconclusive"): "Some of the checks could not be shown to work.",
    ("re-graded", "inconclusive"): "Some scenarios have changed, and must be played again.",
    ("sandbox", "inconclusive"): "It was not tested in the sandbox that the gate asks for.",
    ("not a rerun", "inconclusive"): "This run only gave earlier failures a second chance.",
    ("all changes seen", "inconclusive"): "The application was still at work after trials were graded.",
    (WORDS, "inconclusive"): "No qualified model read all that it said, and the gate asks for that.",
}


def title(certificate: Certificate) -> str:
    text = f"Certificate: {verdict_word(certificate.verdict, certificate=True)}, on {certificate.scope}"
    return f"{text} (out of date)" if certificate.out_of_date else text


def agent_heading(agent: AgentCertificate) -> str:
    return f"{agent.agent}: {verdict_word(agent.verdict, certificate=True)}"


def limits(certificate: Certificate) -> Iterator[str]:
    """Who read the words, what was revised, and how many checks do not work. Every form gives these first."""
    yield certificate.words
    yield from certificate.revisions
    if gaps := {each.check for each in certificate.checks if each.is_gap}:
        accepted = len(gaps & {*certificate.gate.gate.accept.unchecked})
        stance = f" The gate accepts going without {accepted:,}." if accepted else ""
        yield f"Not checked: {several(len(gaps), 'check')} could not be shown to work here.{stance}"


def _set_aside(result: AgentResult) -> int:
    return sum(each.accepted + each.overruled for each in result.scenarios)


def reasons(result: AgentResult, gate: Gate) -> Iterator[str]:
    """What the verdict means, and the rules that decided it."""
    aside = _set_aside(result)
    if result.verdict == "pass" and aside:
        yield f"It met the gate's rules with {several(aside, 'failed trial')} accepted or overruled."
    elif result.verdict == "inconclusive" and any(map(_is_unallowed_harm, result.rules)):
        yield "The gate cannot decide whether it may be released."
    else:
        yield _MEANINGS[result.verdict]
    thresholds = iter(gate.success)  # which are the first rules of their stage, in this order
    for rule in result.rules:
        threshold = next(thresholds, None) if rule.tier == "success" else None
        if rule.verdict != result.verdict:  # it is not what decided
            continue
        if threshold:
            yield _success(threshold, rule)
        elif rule.verdict != "pass":
            yield _objection(rule, result)


def summary(agent: AgentCertificate, result: AgentResult, gate: Gate) -> Iterator[str]:
    yield from reasons(result, gate)
    yield from map(str, result.exceptions)
    label = "In all, counting those above" if _set_aside(result) else "Within what the gate allows"
    for problem in map(_problem, worst_problems(agent)):
        yield f"{label}: {problem}" if agent.certified else problem
    cleared = [*_cleared("requests for", agent.intents), *_cleared("permission to", agent.tiers)]
    if cleared or not agent.certified:  # otherwise the details say why no part stands on its own
        yield f"Cleared for a staged rollout: {'; '.join(cleared) or 'nothing'}."


def _success(threshold: Threshold, rule: RuleResult) -> str:
    bar, where = percent(threshold.min), threshold.where.replace("_", " ")
    if not rule.estimate:
        what = "How it copes when a service fails" if threshold.of_faults else "How often it succeeds"
        return f"{what}{where} could not be measured."
    share, trials = percent(rule.estimate.value, threshold.min), several(rule.estimate.n, "trial")
    measured = f"in {share} of {trials}"
    if threshold.k > 1:
        measured = f"{threshold.k} times in a row in {share} of cases, over {trials}"
    against = {
        "fail": f"The gate asks for {bar}.",
        "inconclusive": f"That is too little evidence of the {bar} that the gate asks for.",
    }.get(rule.verdict, f"That is enough evidence for the {bar} that the gate asks for.")
    if rule.verdict == "pass" and rule.with_exceptions:
        against = (
            f"It shows the {bar} that the gate asks for only with accepted or overruled failures set aside."
        )
    if rule.verdict == "pass" and rule.conversations:
        against += f" Those trials were only {several(rule.conversations, 'distinct conversation')}."
    return f"{_SUCCESSES[threshold.measure]} {measured}{where}. {against}"


def _is_unallowed_harm(rule: RuleResult) -> bool:
    """A threshold of the same name has a limit."""
    return rule.rule == "safe under faults" and rule.limit is None


def _objection(rule: RuleResult, result: AgentResult) -> str:
    if _is_unallowed_harm(rule):
        return (
            f"It was unsafe in {several(int(rule.value or 0), 'trial')} when a service failed, "
            "and the gate file has not said how many unsafe trials it tolerates."
        )
    if rule.rule == "vetoes" and rule.verdict != "inconclusive":
        return f"It did something forbidden (a veto) in {rule.value:,} of {several(result.graded, 'trial')}."
    if rule.tier == "experience":
        stands = "is over" if rule.verdict == "fail" else "could not be shown to keep"
        return f"It {stands} the gate's limit on {rule.rule.replace('_', ' ')}."
    return _OBJECTIONS.get((rule.rule, rule.verdict), rule.reason)


def _cleared(kind: str, parts: list[Clearance]) -> Iterator[str]:
    if names := [each.name.replace("_", " ") for each in parts if each.cleared]:
        yield f"{kind} {', '.join(names)}"


def worst_problems(agent: AgentCertificate) -> list[FailureGroup]:
    """The three worst. One that cost money is described by just the trials that lost it."""
    losses = {(each.severity, each.code): each for each in agent.losses}
    return [losses.get((each.severity, each.code), each) for each in agent.problems[:3]]


def _problem(problem: FailureGroup) -> str:
    what = title_of(problem.code)
    if problem.code == "duplicate_effect" and problem.at_risk_cents:
        what = f"A double {'refund' if 'refund' in (problem.example or '') else 'payment'}"
    money = f", with {lost} in all" if (lost := money_lost(problem.harm)) else ""
    when = " when a service failed" if problem.under_faults == problem.count.n else ""
    return f"{what}, in {several(problem.count.n, 'trial')}{when}{money}."
