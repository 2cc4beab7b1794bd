"""A gate's result as JUnit XML: a test suite for each agent, with a case for each rule and each scenario."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple
from xml.etree import ElementTree

from statewitness.analysis.wording import tally
from statewitness.gating.result import AgentResult, GateResult, GateVerdict, ScenarioResult, verdict_word
from statewitness.report.gate import agent_title, rule_detail
from statewitness.report.terminal import plain
from statewitness.report.wording import name_trials

Tag = Literal["failure", "error", "skipped"]

# Readers show a skipped case as green, so no rule that withholds a pass is one.
_TAGS: dict[GateVerdict, Tag | None] = {
    "pass": None,
    "fail": "failure",
    "inconclusive": "error",
    "waived": "failure",
}
_NOT_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")


class _Case(NamedTuple):
    group: str
    name: str
    """The same from run to run, since CI knows a case by it."""
    tag: Tag | None
    kind: str
    message: str
    detail: str
    seconds: float = 0


def junit(result: GateResult, name: str = "statewitness gate", *, certificate: bool = False) -> str:
    suites = [(agent, list(_cases(agent))) for agent in result.agents]
    totals = _counts([case for _, cases in suites for case in cases])
    del totals["skipped"]  # Jenkins's schema has it only on a suite
    root = ElementTree.Element("testsuites", totals, name=_xml(name))
    for agent, cases in suites:
        suite = ElementTree.SubElement(root, "testsuite", _counts(cases), name=_xml(agent_title(agent)))
        properties = ElementTree.SubElement(suite, "properties")
        word = verdict_word(agent.verdict, certificate=certificate)
        ElementTree.SubElement(properties, "property", name="verdict", value=word)
        for case in cases:
            about = {"name": _xml(case.name), "classname": _xml(f"{agent.agent}.{case.group}")}
            element = ElementTree.SubElement(suite, "testcase", about, time=f"{case.seconds:.3f}")
            about = {"type": case.kind, "message": _xml(case.message)} if case.tag else {}
            ElementTree.SubElement(element, case.tag or "system-out", about).text = _xml(case.detail)
    ElementTree.indent(root)
    # No line break, so that the first line has the name.
    return '<?xml version="1.0" encoding="utf-8"?>' + ElementTree.tostring(root, "unicode") + "\n"


def _counts(cases: Sequence[_Case]) -> dict[str, str]:
    tags = [case.tag for case in cases]
    counts = {
        "failures": tags.count("failure"),
        "errors": tags.count("error"),
        "skipped": tags.count("skipped"),
    }
    return {name: str(count) for name, count in ({"tests": len(cases)} | counts).items()}


def _cases(agent: AgentResult) -> Iterator[_Case]:
    if said := list(map(str, agent.exceptions)):
        name = "accepted failures and overruled verdicts"
        yield _Case("exceptions", name, "skipped", "exceptions", " ".join(said), "\n".join(said))
    for rule in agent.rules:
        yield _Case(rule.tier, rule.rule, _TAGS[rule.verdict], rule.verdict, rule.reason, rule_detail(rule))
    yield from map(_scenario_case, agent.scenarios)


def _scenario_case(result: ScenarioResult) -> _Case:
    """It fails if any trial did, even where the gate allows for that, so that CI sees a flaky scenario."""
    message = f"{result.passed:,} of {result.planned:,} passed"
    if result.swept:
        message += f" ({result.swept_passed:,} of {result.swept:,} with a swept fault)"
    rest = {
        f"failed ({tally(result.causes)})": sum(result.causes.values()),
        "accepted as a known failure": result.accepted,
        "overruled to a pass": result.overruled,
        "errored or not run": result.ungraded,
    }
    message = "; ".join([message, *(f"{count:,} {what}" for what, count in rest.items() if count)]) + "."
    tag: Tag | None = None
    kind = "pass"
    if result.causes:
        tag, kind = "failure", "fail"
    elif result.ungraded:
        tag, kind = "error", "error"
    elif result.accepted or result.overruled:
        tag, kind = "skipped", "accepted" if result.accepted else "overruled"
    detail = f"{message} See {name_trials(result.trials)}." if result.trials else message
    return _Case(
        "scenarios", result.scenario or "holdout scenarios", tag, kind, message, detail, result.seconds
    )


def _xml(text: str) -> str:
    return _NOT_XML.sub(lambda match: ascii(match[0])[1:-1], plain(text).plain)
