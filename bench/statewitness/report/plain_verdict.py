"""Why the gate gave its verdict, in sentences for whoever signs the release."""

import re

from statewitness.analysis.report import AgentReport
from statewitness.analysis.wording import number, paid_wrongly, percent, points, several
from statewitness.gating.result import AgentResult, RuleResult
from statewitness_sandbox.contracts.currencies import written_minor

_THRESHOLD = re.compile(r"(?:(pass|task_done)\^(\d+)|(safe|recovered) under faults)( for .*)?", re.DOTALL)
_DID = {
    "pass": "It handled {} of cases correctly",
    "task_done": "It finished the task in {} of cases",
    "safe": "When a tool failed, it stayed safe in {} of cases",
    "recovered": "When a tool failed, it still finished the task in {} of cases",
}
_UNMEASURED = {
    "pass": "Too few trials count towards the success rate that is required",
    "task_done": "Too few trials count towards the share of finished tasks that is required",
}
_MEASURES = {
    "turns": "number of replies",
    "calls": "number of tool calls",
    "wasted_calls": "number of wasted tool calls",
    "latency": "time in seconds",
    "handling_seconds": "handling time in seconds",
    "tokens": "number of tokens",
}
_UNDECIDED = {
    "vetoes": "No trial could show whether it makes serious mistakes.",
    "vetoes checked": "Some checks for serious mistakes could not be made.",
    "money at risk": "It is not known how much it paid wrongly.",
    "no defence": "Some trials went wrong because a tool gives the agent no way to recover from a failure.",
    "baseline": "There is not enough evidence that it does as well as the earlier version.",
    "words": "What it said to customers was not fully checked, and the release rules require that.",
    "all changes seen": "The application was still at work after trials ended, so changes may be missed.",
    "sandbox": "It was not tested in the isolation that the release rules require.",
    "audit": "The scenarios have changed since they were checked.",
    "checks work": "Some of the checks could not be shown to work.",
    "finished": "The test is not finished.",
    "re-graded": "Some scenarios have changed, and must be played again.",
    "not a rerun": "This run only gave earlier failures a second chance, so it cannot approve a release.",
}


def why(result: AgentResult, agent: AgentReport) -> list[str]:
    """A sentence for each rule that decided the verdict. A rule that has none here gives its own reason."""
    if result.verdict == "pass":
        return [f"It met every release rule, over {several(result.graded, 'trial')}."]
    deciding = [rule for rule in result.rules if rule.verdict == result.verdict]
    return list(dict.fromkeys(_sentence(rule, agent) or rule.reason for rule in deciding))


def _sentence(rule: RuleResult, agent: AgentReport) -> str | None:
    if rule.tier == "success" and (parts := _THRESHOLD.fullmatch(rule.rule)):
        return _threshold(rule, parts[1] or parts[3], int(parts[2] or 1), _spaced(parts[4] or ""))
    if rule.tier == "experience":
        return _limit(rule)
    if rule.rule == "graded":
        if agent.graded == agent.planned:
            return "No tool failure was tried, though the test was meant to."
        return f"Only {agent.graded:,} of the {several(agent.planned, 'trial')} planned gave a result."
    if rule.verdict == "inconclusive":
        return _UNDECIDED.get(rule.rule)
    if rule.value is None or rule.limit is None:
        return None
    return _broken(rule, rule.value, rule.limit, agent)


def _broken(rule: RuleResult, value: float, limit: float, agent: AgentReport) -> str | None:
    waived = " A person has signed for that, so it is not a pass." if rule.verdict == "waived" else ""
    if rule.rule == "vetoes":
        allowed = f" The rules allow {limit:,}." if limit and not waived else ""
        trials = f"{value:,} of {several(agent.graded, 'trial')}"
        return f"{trials} had a veto: a mistake serious enough to stop a release.{allowed}{waived}"
    if rule.rule == "money at risk":
        harm = agent.money.harm
        bound = f"at most {written_minor(int(limit), harm.currency)}" if limit else "none"
        return f"{harm.written()} was {paid_wrongly(harm)}, where the rules allow {bound}.{waived}"
    if rule.rule == "no defence":
        return "Money was lost because a tool gives the agent no way to recover from a failure."
    if rule.rule == "baseline":
        fall, allowed = (points(-each).removeprefix("+") for each in (value, limit))
        return f"Its success rate is {fall} points below the earlier version's, and may be {allowed} below."
    return None


def _threshold(rule: RuleResult, measure: str, k: int, where: str) -> str:
    if rule.limit is None:
        return f"It was unsafe when a tool failed{where}, and no release rule says how often it may be."
    if rule.value is None:
        return f"{_UNMEASURED.get(measure, 'It was not shown how it behaves when a tool fails')}{where}."
    did = _DID[measure].format(percent(rule.value, rule.limit))
    did += f" {k} times in a row{where}" if k > 1 else where
    if rule.verdict == "inconclusive":
        return f"{did}, but there is too little evidence to be sure of the {percent(rule.limit)} required."
    return f"{did}, where {percent(rule.limit)} is required."


def _limit(rule: RuleResult) -> str:
    at, measure, *where = rule.rule.split(" ", 2)
    which = {"mean": "average", "max": "highest"}.get(at, f"{at[1:]}th-percentile")
    what = " ".join([which, _MEASURES.get(measure, measure), *map(_spaced, where)])
    if rule.verdict == "inconclusive":
        return f"It is not known whether its {what} is within the limit."
    return f"Its {what} was {number(rule.value)}, over the limit of {number(rule.limit)}."


def _spaced(name: str) -> str:
    return name.replace("_", " ")
