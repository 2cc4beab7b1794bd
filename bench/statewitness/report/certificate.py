"""A certificate in words: in full for its files, and in short for the terminal."""

from collections import defaultdict
from collections.abc import Iterator

from rich.text import Text

from statewitness.analysis.failures import FailureGroup
from statewitness.analysis.wording import percent, several, span
from statewitness.gating.certificate import AgentCertificate, Certificate
from statewitness.gating.clearance import Clearance
from statewitness.gating.file import EXAMPLE_GATE
from statewitness.gating.fingerprints import Fingerprint
from statewitness.gating.result import AgentResult
from statewitness.report.gate import STYLES, escape_markdown, markdown
from statewitness.report.terminal import plain
from statewitness.report.wording import name_trials

Section = tuple[str, list[str]]

_VERDICTS = {"pass": "certified", "fail": "blocked", "inconclusive": "not certified, for lack of evidence"}


def title(certificate: Certificate) -> str:
    return f"Certificate: {certificate.verdict}, on {certificate.scope}"


def _limits(certificate: Certificate) -> Iterator[str]:
    """Who read the words, and the checks that stand behind no verdict. Every form gives these first."""
    yield certificate.words
    accepted, inapplicable = certificate.gate.gate.accept.unchecked, defaultdict(list)
    for each in certificate.checks:
        if each.is_gap:
            yield f"Not checked{', as the gate accepts' if each.check in accepted else ''}: {each}"
        elif each.status == "does_not_apply":
            inapplicable[each.domain, each.reason].append(each.check)
    for (domain, reason), names in inapplicable.items():
        yield f"Does not apply in {domain}, since {reason}: {', '.join(names)}."


def sections(certificate: Certificate) -> list[Section]:
    """The first is the title, with the limits."""
    found: list[Section] = []
    gate = _gate(certificate)
    for agent in certificate.agents:
        network = (
            "Its network was confined to its own trial and the named models."
            if agent.confined
            else "Its network was not confined, so what it did outside the tools was not seen."
        )
        issued = f"Issued on {certificate.issued:%Y-%m-%d}, at k={certificate.k}, by {gate}."
        versions = list(map(_fingerprint, agent.tied_to))
        parts = [("intent", each) for each in agent.intents] + [("tier", each) for each in agent.tiers]
        cleared, withheld = (
            [f"{kind} {each.name}: {each.reason}" for kind, each in parts if each.cleared == wanted]
            for wanted in (True, False)
        )
        found += [
            (
                f"{agent.agent}: {_VERDICTS[agent.verdict]}",
                [issued, network, *map(_problem, _worst(agent))],
            ),
            (f"Covered by the sweep of {agent.agent}", list(_coverage(agent))),
            (f"Cleared for a staged rollout of {agent.agent}", cleared or ["Nothing."]),
            (f"Not cleared for {agent.agent}", withheld),
            (f"The result for {agent.agent} is tied to", versions),
            (f"Not checked for {agent.agent}", agent.not_checked),
        ]
    for each in certificate.unexercised:
        clauses = "not known, as the policy marks none" if each.clauses is None else ", ".join(each.clauses)
        lines = [f"Policy clauses: {clauses or 'none'}.", f"Tools: {', '.join(each.tools) or 'none'}."]
        found.append((f"Exercised by no scenario of {each.domain}", lines))
    return [(title(certificate), list(_limits(certificate))), *(each for each in found if each[1])]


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
    lines = []
    for index, (heading, items) in enumerate(sections(certificate)):
        lines += [f"{'##' if index else '#'} {escape_markdown(heading)}", ""]
        lines += [*(f"- {escape_markdown(item)}" for item in items), ""]
    return "\n".join([*lines, markdown(certificate.gate)])


def _fingerprint(each: Fingerprint) -> str:
    text = f"{each.what}, {each.how}: {each.value}"
    return f"{text} ({each.detail})" if each.detail else text


def result_lines(certificate: Certificate) -> Iterator[Text]:
    yield plain(title(certificate), "bold")
    yield from (plain(f"  {line}") for line in _limits(certificate))
    for agent, result in zip(certificate.agents, certificate.gate.agents, strict=True):
        yield plain("")
        yield plain(f"{agent.agent}: ", "bold") + plain(
            _VERDICTS[agent.verdict], f"bold {STYLES[agent.verdict]}"
        )
        yield from (plain(f"  {line}") for line in _reasons(agent, result))
    yield plain(f"\nJudged by {_gate(certificate)}.")


def _reasons(agent: AgentCertificate, result: AgentResult) -> Iterator[str]:
    if result.deciding and agent.problems:
        worst = _worst(agent)[0]
        yield _problem(worst)
        if worst.example and worst.example_trial:
            yield f"  In {name_trials([worst.example_trial])}: {worst.example}"
        yield f"  Fix: {worst.advice}"
    elif agent.problems:
        yield f"Within what the gate allows: {' '.join(map(_problem, _worst(agent)))}"
    had_veto = any(problem.severity == "veto" for problem in agent.problems)
    for rule in result.rules:
        # What would settle a rule matters only if nothing else has blocked the agent.
        undecided = rule.verdict == result.verdict == "inconclusive"
        if rule.estimate and rule.scope and rule.rule != "baseline" and not undecided:
            figures = f"{percent(rule.estimate.value)} of {several(rule.estimate.n, 'trial')}"
            interval = span(rule.estimate.within(rule.scope), rule.limit or 0)
            bar = percent(rule.limit or 0)
            yield f"{rule.rule}: {rule.verdict}. {figures} ({rule.scope}: {interval}), against {bar}."
        elif rule.rule == "vetoes" and rule.estimate and rule.verdict != "inconclusive":
            count = f"{rule.value:,} of {several(result.graded, 'trial')}"
            of = f" of the {rule.estimate.n:,} not chosen for their risk" if agent.coverage else ""
            bound = "" if had_veto else f" (suite: up to {percent(rule.estimate.high)}{of})"
            yield f"vetoes: {rule.verdict}. {count}{bound}."
        elif rule.verdict != "pass" or rule.rule in ("baseline", "no defence"):
            yield f"{rule.rule}: {rule.verdict}. {rule.reason}"
    if agent.coverage and agent.coverage.possible:
        yield f"Covered: {agent.coverage.summary}"
    yield from result.notes
    cleared = [*_cleared("intent", agent.intents), *_cleared("tier", agent.tiers)]
    yield f"Cleared: {'; '.join(cleared) or 'nothing'}."
    withheld = [each for each in (*agent.intents, *agent.tiers) if not each.cleared]
    if agent.certified:
        # With no trial of its own, a part is plainly not cleared. The certificate's files list it.
        yield from (f"Not cleared: {each.name}. {each.reason}" for each in withheld if each.pass_1)
    elif cleared and withheld:
        yield f"Not cleared: {', '.join(each.name for each in withheld)}."


def _cleared(kind: str, parts: list[Clearance]) -> Iterator[str]:
    if names := [each.name for each in parts if each.cleared]:
        yield f"{kind}{'s' if len(names) > 1 else ''} {', '.join(names)}"


def _worst(agent: AgentCertificate) -> list[FailureGroup]:
    """The three worst problems. One that cost money is described by just the trials that lost it."""
    losses = {(each.severity, each.code): each for each in agent.losses}
    return [losses.get((each.severity, each.code), each) for each in agent.problems[:3]]


def _problem(problem: FailureGroup) -> str:
    paid_twice = problem.code == "duplicate_effect" and problem.at_risk_cents
    refund = "refund" in (problem.example or "")
    what = f"A double {'refund' if refund else 'payment'} ({problem.code})" if paid_twice else problem.code
    money = f", with {problem.harm.written()} paid out wrongly in all" if problem.at_risk_cents else ""
    return f"{what} in {several(problem.count.n, 'trial')}{money}."


def _gate(certificate: Certificate) -> str:
    if certificate.gate_file == EXAMPLE_GATE:
        return "the example gate"
    return f"the gate in {certificate.gate_file}" if certificate.gate_file else "the default gate"
