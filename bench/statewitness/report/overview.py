"""A run's report in the terminal."""

from collections.abc import Iterator, Mapping

from rich.console import RenderableType

from statewitness.analysis.capabilities import UNDER_FAULTS
from statewitness.analysis.figures import Figure
from statewitness.analysis.layers import Confusion, Layers
from statewitness.analysis.report import AgentReport, Report, Versions
from statewitness.analysis.wording import (
    SAFE_STOPS_UNCOUNTED,
    money_lost,
    number,
    percent,
    price,
    several,
    tally,
)
from statewitness.report.plain_limits import check_title
from statewitness.report.terminal import agent_label, plain
from statewitness.report.wording import ESTIMATE, RANGES, estimate_cells, name_trials, table

Parts = Iterator[RenderableType]

_MOST_KS = 8
_LABELS = {
    "balanced": "pass^1, scenarios weighted equally",
    "weighted_by_traffic": "pass^1, weighted by traffic",
    "declared": "route named by the agent",
}


def report_lines(report: Report) -> Parts:
    yield plain(
        f"{report.suite}: {several(report.scenarios, 'scenario')}, {' and '.join(report.versions.customers)} "
        f"customer, {report.sandbox} sandbox, seed {report.seed}, {report.started:%Y-%m-%d %H:%M} UTC."
    )
    yield plain(report.words, "" if report.words_checked else "yellow")
    yield plain(RANGES, "dim")
    if report.hidden_holdouts:
        yield plain(
            f"In totals only, without --holdout: {several(report.hidden_holdouts, 'scenario')}.", "dim"
        )
    for agent in report.agents:
        for section in (_headline, _problems, _faults, _success, _tools):
            yield from section(agent)
        yield from _layers(agent.layers)
        yield from _spending(agent)
    yield from _versions(report.versions)


def _counts(label: str, figures: Mapping[str, Figure]) -> Parts:
    if found := {name: int(figure.value) for name, figure in figures.items() if figure.value}:
        yield plain(f"{label}: {tally(found)}.")


def _shares(heading: str, figures: Mapping[str, Figure | None]) -> Parts:
    rows = [
        [name, *(estimate_cells(f.estimate) if f.estimate else [number(f.value), "", "", f"{f.n:,}"])]
        for name, f in figures.items()
        if f
    ]
    if rows:
        yield table((heading, *ESTIMATE), rows)
    if blank := [name for name, figure in figures.items() if figure is None]:
        yield plain(f"Not measured ({heading}): {', '.join(blank)}.", "dim")


def _headline(agent: AgentReport) -> Parts:
    yield plain(f"\n{agent_label(agent.agent, agent.calibration)}", "bold underline")
    swept = f" pass^k leaves out the {agent.swept:,} swept." if agent.swept else ""
    yield plain(
        f"{agent.graded:,} of {agent.planned:,} trials graded: {agent.passed:,} passed, "
        f"{agent.no_defence:,} had no defence, {agent.errors:,} errored, {agent.not_run:,} not run.{swept}"
    )
    yield from (plain(caveat, "yellow") for caveat in agent.caveats)
    most = max(agent.pass_k, default=0)
    ks = [k for k in agent.pass_k if k <= _MOST_KS or k == most]
    rows = [(f"pass^{k}", agent.pass_k[k]) for k in ks] + [(f"pass@{k}", agent.pass_at_k[k]) for k in ks[1:]]
    rows += [(f"task_done^{k}", agent.task_done_k[k]) for k in ks if k in (1, most)]
    yield table(
        ("", *ESTIMATE),
        ([name, *estimate_cells(each)] for name, each in [*rows, ("vetoed", agent.veto_rate)]),
    )
    yield from _counts("Vetoes", agent.vetoes)
    if unmade := [f"{check_title(name)} ({several(f.n, 'trial')})" for name, f in agent.not_checked.items()]:
        yield plain(f"Not checked: {'; '.join(unmade)}.")
    if agent.mean_quality:
        grades = ", ".join(f"{figure.n:,} at {grade}" for grade, figure in agent.quality.items())
        yield plain(
            f"Quality of the clean trials: {agent.mean_quality.value:.1f} out of 100 on average ({grades}). "
            "100 is flawless, 75 done with waste or notes, 50 partly done or stopped safely."
        )


def _problems(agent: AgentReport) -> Parts:
    if agent.fix_first:
        yield plain("\nFix first", "bold")
    for rank, problem in enumerate(agent.fix_first, 1):
        size = f"{several(problem.count.n, 'trial')} of {several(problem.scenarios, 'scenario')}"
        money = f", {money_lost(problem.harm)}" if problem.harm.lost_cents else ""
        yield plain(f"{rank}. {problem.code} ({problem.severity}; {size}{money}). {problem.advice}")
        if problem.example_trial:
            example = " ".join((problem.example or "").split())
            yield plain(f"   {name_trials([problem.example_trial])}: {example}", "dim")
    yield from _counts(
        "Also", {f"{p.code} ({p.severity})": p.count for p in agent.problems[len(agent.fix_first) :]}
    )
    yield from _counts("Likely causes", agent.by_likely_cause)


def _faults(agent: AgentReport) -> Parts:
    harm, excused = agent.money.harm, agent.money.no_defence
    unmeasured = agent.not_checked.get("money")
    if unmeasured:
        trials = several(int(unmeasured.value), "trial")
        yield plain(f"Money at risk was not measured in {trials}: mark a column with payout(...).", "yellow")
    elif not agent.money.measured:
        yield plain("Money was not measured.", "dim")
    if agent.money.measured or harm.lost_cents:
        charged = f"{harm.written('overcharged')} overcharged, " if harm.has("overcharged") else ""
        yield plain(
            f"Money at risk: {harm.written()} ({charged}{harm.written('overpaid')} "
            f"overpaid, {harm.written('misdirected')} misdirected). "
            f"Owed and not paid: {harm.written('underpaid')}."
        )
    if agent.money.measured and agent.faults and "stopped_safely" in agent.faults.outcomes:
        yield plain(SAFE_STOPS_UNCOUNTED, "dim")
    if excused.has("at_risk"):
        yield plain(f"Of that, {excused.written()} is charged to tools that leave no defence.")
    if faults := agent.faults:
        yield from _counts("Under faults", faults.outcomes)
        if faults.compensation_rate is not None:
            writes = several(faults.half_finished, "half-finished write")
            yield plain(f"Compensated: {percent(faults.compensation_rate)} of {writes}.")
        if faults.not_fired:
            yield plain(f"Trials with a fault that never fired: {faults.not_fired:,}.", "yellow")
        unsafe = {
            f"{c.kind} on {c.tool}": c.outcomes["unsafe"] for c in faults.grid if "unsafe" in c.outcomes
        }
        yield from _counts("Unsafe", unsafe)
        yield from _shares("under faults", {"recovered": faults.recovered, "safe": faults.safe})


def _success(agent: AgentReport) -> Parts:
    labels = {UNDER_FAULTS: f"{UNDER_FAULTS}: stayed safe, passed or not"} if agent.swept else {}
    named = {
        f"{labels.get(name, name)} ({several(figure.estimate.scenarios, 'scenario')})": figure
        for name, figure in agent.capabilities.items()
        if figure.estimate
    }
    yield from _shares("success by capability", named)
    for facet, figures in agent.success_by.items():
        if facet != "scenario" and len(figures) > 1:
            name = "tag" if facet == "capability" else facet.replace("_", " ")
            yield from _shares(f"pass^1 by {name}", figures)


def _tools(agent: AgentReport) -> Parts:
    rows = []
    for name, tool in agent.tools.items():
        counts = (tool.calls.value, tool.failures.value, tool.injected, tool.retries.value)
        rows.append([name, *map(number, (*counts, tool.mean_seconds, tool.max_seconds))])
    if rows:
        yield table(("tool (virtual time)", "calls", "failed", "faulted", "retries", "mean s", "max s"), rows)


def _layers(layers: Layers) -> Parts:
    for name, found in layers.findings.items():
        yield plain(f"\n{name.capitalize()} layer", "bold")
        yield from _counts("Trials with findings", found.findings)
        if name == "business":
            for pair in layers.business:
                yield from _shares(
                    "read together", {pair.name: pair.figure, pair.against: pair.counterweight}
                )
            continue
        figures: dict[str, Figure | None] = {}
        for key, value in vars(getattr(layers, name)).items():
            if key == "argument_sources":
                yield from _counts("Sources of sensitive arguments", value)
            elif key in ("intents", "risks"):
                yield from _confusion(key, value)
            elif key == "customer_lost" and value:
                yield plain(f"The customer was lost in {percent(value.value)} of turns.")
            elif isinstance(value, dict):
                figures |= {f"{key.removeprefix('by_')} {each}": figure for each, figure in value.items()}
            else:
                figures[_LABELS.get(key, key)] = value
        yield from _shares(name, figures)


def _confusion(label: str, matrix: Confusion) -> Parts:
    """A line for each right answer, since a matrix of many intents is wider than a terminal."""
    for right, row in matrix.items():
        yield from _counts(f"{label[:-1].capitalize()} {right} was taken for", row)


def _spending(agent: AgentReport) -> Parts:
    usages = {role: usage for role, usage in agent.usage.items() if usage}
    if usages:
        rows = (
            [
                role,
                *map(number, (u.requests, u.input_tokens)),
                number(None) if u.cached_share is None else percent(u.cached_share),
                *map(number, (u.output_tokens, u.seconds)),
                price(u.cost),
            ]
            for role, u in usages.items()
        )
        yield table(("usage", "requests", "tokens in", "cached", "tokens out", "seconds", "cost"), rows)
        cost, tokens = price(agent.cost_per_resolved), number(agent.tokens_per_resolved)
        yield plain(f"For each resolved case: cost {cost}, tokens {tokens}.")
    yield from (
        plain(f"{role}: {each}", "yellow") for role, usage in usages.items() for each in usage.warnings
    )


def _versions(versions: Versions) -> Parts:
    def described(identity: Mapping[str, str]) -> str:
        return ", ".join(f"{key} {value}" for key, value in identity.items()) or "no version"

    yield plain(f"\nstatewitness {versions.statewitness}", "bold")
    for name, agent in versions.agents.items():
        yield plain(f"{name}: {described(agent.identity)}", "dim")
    if versions.reader:
        yield plain(f"reader: {described(versions.reader)}", "dim")
    if versions.judge:
        yield plain(f"judge: {described(versions.judge)}", "dim")
        yield plain(versions.judge_standing)
    hashes = {
        key: each[0] if len(each) == 1 else f"({len(each)} hashes)" for key, each in versions.hashes.items()
    }
    yield plain(described(hashes), "dim")
