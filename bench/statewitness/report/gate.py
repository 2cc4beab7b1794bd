"""A gate's result for the terminal and as Markdown. Names are escaped in each."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from rich.text import Text

from statewitness.analysis.comparison import Contrast
from statewitness.analysis.wording import several
from statewitness.gating.evidence import NOT_A_RERUN
from statewitness.gating.result import AgentResult, GateResult, RuleResult, verdict_word
from statewitness.report.comparison import cause_lines, change_lines
from statewitness.report.comparison_wording import what_changed
from statewitness.report.markdown import escape_markdown
from statewitness.report.terminal import CALIBRATION, plain
from statewitness.report.wording import name_trials

STYLES = {"pass": "green", "fail": "red", "inconclusive": "yellow", "waived": "yellow"}
_MOST_CHANGES = 50


def agent_title(agent: AgentResult) -> str:
    note = f" ({CALIBRATION}: this says nothing of any release)" if agent.calibration else ""
    return agent.agent + note


def rule_detail(rule: RuleResult) -> str:
    if rule.trials and rule.verdict != "pass":
        return f"{rule.reason} See {name_trials(rule.trials)}."
    return rule.reason


def gate_lines(result: GateResult) -> Iterator[Text]:
    for agent in result.agents:
        verdict = verdict_word(agent.verdict) + (f" ({agent.deciding.rule})" if agent.deciding else "")
        yield plain(f"{agent_title(agent)}: ", "bold") + plain(verdict, STYLES[agent.verdict])
        yield from (plain(f"  {each}", "yellow") for each in agent.exceptions)
        for rule in agent.rules:
            mark = plain(f"  {rule.verdict:13}", STYLES[rule.verdict])
            yield Text.assemble(mark, plain(f"{rule.rule}: ", "bold"), plain(rule_detail(rule)))
        remarks = [*(change_lines(agent.baseline) if agent.baseline else ()), *agent.notes]
        yield from (plain(f"  {remark}", "dim") for remark in remarks)
    yield plain(f"Gate: {verdict_word(result.verdict)}.", f"bold {STYLES[result.verdict]}")


def accept_hint(result: GateResult, gate_file: Path | None) -> list[str]:
    """How to get entries to paste, if failed trials are what holds an agent up."""
    held_up = (
        any(each.causes for each in agent.scenarios)
        and any(rule.verdict != "pass" and rule.tier in ("vetoes", "success") for rule in agent.rules)
        for agent in result.agents
        if agent.verdict in ("fail", "inconclusive")
        and not any(rule.rule == NOT_A_RERUN for rule in agent.rules)
    )
    if not any(held_up):
        return []
    words = [str(result.run), *(["--config", str(gate_file)] if gate_file else [])]
    return [f"To accept a failure for a while: statewitness accept {shlex.join(words)} --reason TEXT"]


def markdown(result: GateResult) -> str:
    lines = [f"## Gate: {verdict_word(result.verdict)}"]
    for agent in result.agents:
        lines += ["", f"### {escape_markdown(agent_title(agent))}: {verdict_word(agent.verdict)}", ""]
        if agent.exceptions:
            lines += [*(f"- {escape_markdown(str(each))}" for each in agent.exceptions), ""]
        lines += [*changes_markdown(agent.baseline), *rules_markdown(agent)]
    return "\n".join(lines) + "\n"


def rules_markdown(agent: AgentResult) -> list[str]:
    lines = ["| Verdict | Stage | Rule | Why |", "|---|---|---|---|"]
    for rule in agent.rules:
        verdict = rule.verdict if rule.verdict == "pass" else f"**{rule.verdict}**"
        cells = [verdict, rule.tier, escape_markdown(rule.rule), escape_markdown(rule_detail(rule))]
        lines.append(f"| {' | '.join(cells)} |")
    return [*lines, "", *(f"- {escape_markdown(note)}" for note in agent.notes)] if agent.notes else lines


def changes_markdown(contrast: Contrast | None) -> list[str]:
    """What went worse or better than in the baseline, then an empty line."""
    if not contrast:
        return []
    sides = {
        "Regressed": (contrast.regressed, contrast.holdout_regressed),
        "Improved": (contrast.improved, contrast.holdout_improved),
    }
    counts = [len(changes) + hidden for changes, hidden in sides.values()]
    lines = [
        f"Against the baseline, {escape_markdown(contrast.before)}: {several(counts[0], 'scenario')} "
        f"regressed and {counts[1]:,} improved, in the trials without a swept fault.",
        "",
    ]
    if contrast.agent_changes:
        lines += [escape_markdown(what_changed(contrast)), ""]
    if contrast.causes:
        causes = [
            f"{'  -' if c[0] == ' ' else '-'} {escape_markdown(c.strip())}" for c in cause_lines(contrast)
        ]
        lines += ["Trials that went worse, under swept faults too:", "", *causes, ""]
    if not any(counts):
        return lines
    lines += ["| Change | Scenario | Passed before | Passed now |", "|---|---|---|---|"]
    for label, (changes, hidden) in sides.items():
        for each in changes[:_MOST_CHANGES]:
            passes = f"{each.before:,} of {each.pairs:,} | {each.after:,} of {each.pairs:,}"
            lines.append(f"| {label} | {escape_markdown(each.scenario)} | {passes} |")
        for count, noun in ((len(changes) - _MOST_CHANGES, "other scenario"), (hidden, "holdout scenario")):
            if count > 0:
                lines.append(f"| {label} | {several(count, noun)} | | |")
    return [*lines, ""]
