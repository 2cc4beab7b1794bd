"""A certificate in words: in full for its files, and in short for the terminal. The summary comes first."""

from collections import defaultdict
from collections.abc import Iterator

from rich.text import Text

from statewitness.analysis.wording import percent, several, span
from statewitness.gating.certificate import AgentCertificate, Certificate
from statewitness.gating.file import EXAMPLE_GATE
from statewitness.gating.fingerprints import Fingerprint
from statewitness.gating.result import AgentResult
from statewitness.report.certificate_summary import agent_heading, limits, summary, title, worst_problems
from statewitness.report.comparison import change_lines
from statewitness.report.gate import STYLES, changes_markdown, rules_markdown
from statewitness.report.markdown import escape_markdown
from statewitness.report.terminal import plain
from statewitness.report.wording import name_trials

Section = tuple[str, list[str]]


def _judged(certificate: Certificate) -> Iterator[tuple[AgentCertificate, AgentResult]]:
    return zip(certificate.agents, certificate.gate.agents, strict=True)


def sections(certificate: Certificate) -> list[Section]:
    """The first is the title, with the limits. Each agent's summary follows, and then the details."""
    found = [(title(certificate), list(limits(certificate)))]
    found += [
        (agent_heading(agent), list(summary(agent, result, certificate.gate.gate)))
        for agent, result in _judged(certificate)
    ]
    found.append(("Checks that could not be shown to work", list(_gaps(certificate))))
    issued = f"Issued on {certificate.issued:%Y-%m-%d}, at k={certificate.k}, by {_gate(certificate)}."
    for agent in certificate.agents:
        network = (
            "Its network was confined to its own trial and the named models."
            if agent.confined
            else "Its network was not confined, so what it did outside the tools was not seen."
        )
        parts = [("intent", each) for each in agent.intents] + [("tier", each) for each in agent.tiers]
        cleared, withheld = (
            [f"{kind} {each.name}: {each.reason}" for kind, each in parts if each.cleared == wanted]
            for wanted in (True, False)
        )
        found += [
            (f"To fix first in {agent.agent}", list(_first_fix(agent))),
            (f"Covered by the sweep of {agent.agent}", list(_coverage(agent))),
            (f"Cleared for a staged rollout of {agent.agent}", cleared),
            (f"Not cleared for {agent.agent}", withheld),
            (f"The result for {agent.agent} is tied to", [issued, *map(_fingerprint, agent.tied_to)]),
            (f"Not checked for {agent.agent}", [network, *agent.not_checked]),
        ]
    for each in certificate.unexercised:
        clauses = "not known, as the policy marks none" if each.clauses is None else ", ".join(each.clauses)
        lines = [f"Policy clauses: {clauses or 'none'}.", f"Tools: {', '.join(each.tools) or 'none'}."]
        found.append((f"Exercised by no scenario of {each.domain}", lines))
    found.append(("Checks that do not apply", list(_inapplicable(certificate))))
    return [each for each in found if each[1]]


def _gaps(certificate: Certificate) -> Iterator[str]:
    accepted = certificate.gate.gate.accept.unchecked
    for each in certificate.checks:
        if each.is_gap:
            yield f"Not checked{', as the gate accepts' if each.check in accepted else ''}: {each}"


def _inapplicable(certificate: Certificate) -> Iterator[str]:
    names = defaultdict(list)
    for each in certificate.checks:
        if each.status == "does_not_apply":
            names[each.domain, each.reason].append(each.check)
    for (domain, reason), checks in names.items():
        yield f"Does not apply in {domain}, since {reason}: {', '.join(checks)}."


def _first_fix(agent: AgentCertificate) -> Iterator[str]:
    for worst in [] if agent.certified else worst_problems(agent)[:1]:
        if worst.example and worst.example_trial:
            yield f"{worst.code} in {name_trials([worst.example_trial])}: {worst.example}"
        yield f"Fix: {worst.advice}"


def _coverage(agent: AgentCertificate) -> Iterator[str]:
    if not (coverage := agent.coverage) or not coverage.possible:
        return
    yield coverage.summary
    if coverage.money_pairs:
        yield (
            f"On writes that may move money, {coverage.money_pairs_covered:,} of {coverage.money_pairs:,} "
            "faults fired, counting each in every scenario that reaches it."
        )
    yield (
        f"{several(coverage.sampled, 'trial')} drawn at random give the rates under faults. "
        "The others were chosen for their risk, and are in no rate."
    )


def certificate_markdown(certificate: Certificate) -> str:
    parts = [
        [
            f"{'##' if index else '#'} {escape_markdown(heading)}",
            "",
            *(f"- {escape_markdown(i)}" for i in items),
            "",
        ]
        for index, (heading, items) in enumerate(sections(certificate))
    ]
    parts[1 + len(certificate.agents) : 1 + len(certificate.agents)] = [
        [f"## What changed for {escape_markdown(each.agent)}", "", *changes_markdown(each.baseline)]
        for each in certificate.gate.agents
        if each.baseline
    ]
    parts += [
        [f"## The gate's rules for {escape_markdown(each.agent)}", "", *rules_markdown(each), ""]
        for each in certificate.gate.agents
    ]
    return "\n".join(line for part in parts for line in part)


def _fingerprint(each: Fingerprint) -> str:
    text = f"{each.what}, {each.how}: {each.value}"
    return f"{text} ({each.detail})" if each.detail else text


def result_lines(certificate: Certificate) -> Iterator[Text]:
    yield plain(title(certificate), "bold")
    yield from (plain(f"  {line}") for line in limits(certificate))
    for agent, result in _judged(certificate):
        yield plain(f"\n{agent_heading(agent)}", f"bold {STYLES[agent.verdict]}")
        yield from (plain(f"  {line}") for line in summary(agent, result, certificate.gate.gate))
    for agent, result in _judged(certificate):
        yield plain(f"\nDetails for {agent.agent}", "bold")
        yield from (plain(f"  {line}") for line in _details(agent, result))
    yield plain("")
    yield from map(plain, (*_gaps(certificate), *_inapplicable(certificate)))
    yield plain(f"Judged by {_gate(certificate)}.")


def _details(agent: AgentCertificate, result: AgentResult) -> Iterator[str]:
    yield from _first_fix(agent)
    had_veto = any(problem.severity == "veto" for problem in agent.problems)
    for rule in result.rules:
        # What would settle a rule matters only if nothing else has blocked the agent.
        undecided = rule.verdict == result.verdict == "inconclusive"
        if (
            rule.estimate
            and rule.scope
            and rule.rule != "baseline"
            and not (undecided or rule.with_exceptions)
        ):
            figures = f"{percent(rule.estimate.value)} of {several(rule.estimate.n, 'trial')}"
            interval = span(rule.estimate.within(rule.scope), rule.limit or 0)
            bar = percent(rule.limit or 0)
            yield f"{rule.rule}: {rule.verdict}. {figures} ({rule.scope}: {interval}), against {bar}."
        elif rule.rule == "vetoes" and rule.estimate and rule.verdict != "inconclusive":
            count = f"{rule.value:,} of {several(result.graded, 'trial')}"
            of = f" of the {rule.estimate.n:,} not chosen for their risk" if agent.coverage else ""
            bound = "" if had_veto else f" (suite: up to {percent(rule.estimate.high)}{of})"
            yield f"vetoes: {rule.verdict}. {count}{bound}."
        elif rule.verdict != "pass" or rule.with_exceptions or rule.rule in ("baseline", "no defence"):
            yield f"{rule.rule}: {rule.verdict}. {rule.reason}"
    if agent.coverage and agent.coverage.possible:
        yield f"Covered: {agent.coverage.summary}"
    yield from result.notes
    yield from change_lines(result.baseline) if result.baseline else ()
    parts = [*agent.intents, *agent.tiers]
    withheld = [each for each in parts if not each.cleared]
    if agent.certified:
        # With no trial of its own, a part is plainly not cleared. The certificate's files list it.
        yield from (f"Not cleared: {each.name}. {each.reason}" for each in withheld if each.pass_1)
    elif 0 < len(withheld) < len(parts):
        yield f"Not cleared: {', '.join(each.name for each in withheld)}."


def _gate(certificate: Certificate) -> str:
    name = f"the gate in {certificate.gate_file}" if certificate.gate_file else "the default gate"
    if certificate.gate_file == EXAMPLE_GATE:
        name = "the example gate"
    return f"{name}, with {' '.join(certificate.gate_options)}" if certificate.gate_options else name
