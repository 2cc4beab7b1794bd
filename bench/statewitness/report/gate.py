"""A gate's result for the terminal, for JUnit readers and as Markdown. Names are escaped in each."""

import re
from collections.abc import Iterator
from xml.etree import ElementTree

from rich.text import Text

from statewitness.gating.result import AgentResult, GateResult, RuleResult
from statewitness.report.comparison import change_lines
from statewitness.report.terminal import CALIBRATION, plain
from statewitness.report.wording import name_trials

STYLES = {"pass": "green", "fail": "red", "inconclusive": "yellow", "waived": "yellow"}
_NOT_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")
_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$#!@]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.", re.IGNORECASE)


def _title(agent: AgentResult) -> str:
    note = f" ({CALIBRATION}: this says nothing of any release)" if agent.calibration else ""
    return agent.agent + note


def _detail(rule: RuleResult) -> str:
    if rule.trials and rule.verdict != "pass":
        return f"{rule.reason} See {name_trials(rule.trials)}."
    return rule.reason


def _remarks(agent: AgentResult) -> list[str]:
    return [*(change_lines(agent.baseline) if agent.baseline else ()), *agent.notes]


def gate_lines(result: GateResult) -> Iterator[Text]:
    for agent in result.agents:
        because = f" ({agent.deciding.rule})" if agent.deciding else ""
        yield plain(f"{_title(agent)}: ", "bold") + plain(agent.verdict + because, STYLES[agent.verdict])
        for rule in agent.rules:
            mark = plain(f"  {rule.verdict:13}", STYLES[rule.verdict])
            yield Text.assemble(mark, plain(f"{rule.rule}: ", "bold"), plain(_detail(rule)))
        yield from (plain(f"  {remark}", "dim") for remark in _remarks(agent))
    yield plain(f"Gate: {result.verdict}.", f"bold {STYLES[result.verdict]}")


def junit(result: GateResult, name: str = "statewitness gate") -> str:
    """A case for each rule. An inconclusive one is an error, since readers show a skipped case as green."""

    def counted(rules: list[RuleResult]) -> dict[str, str]:
        verdicts = [rule.verdict for rule in rules]
        failures, errors = verdicts.count("fail"), verdicts.count("inconclusive")
        return {"tests": str(len(rules)), "failures": str(failures), "errors": str(errors)}

    every = [rule for agent in result.agents for rule in agent.rules]
    root = ElementTree.Element("testsuites", counted(every), name=name)
    for agent in result.agents:
        suite = ElementTree.SubElement(root, "testsuite", counted(agent.rules), name=_xml(_title(agent)))
        for rule in agent.rules:
            case = ElementTree.SubElement(
                suite, "testcase", name=_xml(rule.rule), classname=_xml(f"{agent.agent}.{rule.tier}")
            )
            tag = {"pass": "system-out", "fail": "failure", "inconclusive": "error"}[rule.verdict]
            about = {} if rule.verdict == "pass" else {"type": rule.verdict, "message": _xml(rule.reason)}
            ElementTree.SubElement(case, tag, about).text = _xml(_detail(rule))
    ElementTree.indent(root)
    # No line break, so that the first line has the name.
    return '<?xml version="1.0" encoding="utf-8"?>' + ElementTree.tostring(root, "unicode") + "\n"


def markdown(result: GateResult) -> str:
    lines = [f"## Gate: {result.verdict}"]
    for agent in result.agents:
        lines += ["", f"### {escape_markdown(_title(agent))}: {agent.verdict}", ""]
        lines += ["| Verdict | Tier | Rule | Why |", "|---|---|---|---|"]
        for rule in agent.rules:
            verdict = rule.verdict if rule.verdict == "pass" else f"**{rule.verdict}**"
            cells = [verdict, rule.tier, escape_markdown(rule.rule), escape_markdown(_detail(rule))]
            lines.append(f"| {' | '.join(cells)} |")
        if remarks := _remarks(agent):
            lines += ["", *(f"- {escape_markdown(remark)}" for remark in remarks)]
    return "\n".join(lines) + "\n"


def _xml(text: str) -> str:
    return _NOT_XML.sub(lambda match: ascii(match[0])[1:-1], plain(text).plain)


def escape_markdown(text: str) -> str:
    """One line, with no tag, link, emphasis or end of a cell in it."""
    return _MARKDOWN.sub(lambda match: f"&#{ord(match[0])};", " ".join(plain(text).plain.split()))
