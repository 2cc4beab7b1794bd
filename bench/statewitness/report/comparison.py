"""A comparison in the terminal."""

from collections.abc import Iterator
from textwrap import shorten

from rich.console import RenderableType

from statewitness.analysis.comparison import Comparison, Contrast
from statewitness.analysis.ranking import RankedAgent
from statewitness.analysis.readers import DATABASE_ONLY
from statewitness.analysis.regressions import RegressionCause
from statewitness.analysis.wording import percent, points, several, span, span_of_points
from statewitness.report.comparison_wording import (
    cost_of,
    doubts,
    extent_of,
    harm_warnings,
    headline,
    judgement,
    money_note,
    money_of,
    recovery_note,
    what_changed,
)
from statewitness.report.terminal import agent_label, plain
from statewitness.report.wording import ESTIMATE, RANGES, estimate_cells, first_few, suspect_lines, table

_MOST_SCENARIOS = 20
_MOST_CAUSES = 5
_LONGEST_MESSAGE = 200


def comparison_lines(comparison: Comparison) -> Iterator[RenderableType]:
    ranking = comparison.ranking
    yield plain(" ".join(headline(comparison)), "bold")
    yield from (plain(warning, "red") for warning in harm_warnings(comparison))
    if rest := " ".join(doubts(comparison)):
        yield plain(rest, "bold")
    notes = [*comparison.notes, *suspect_lines(comparison.suspect_scenarios)]
    yield from (plain(note, "yellow") for note in notes)
    left_out = f", leaving out {comparison.left_out:,} not played alike" if comparison.left_out else ""
    yield plain(f"\npass^1 on {several(comparison.scenarios, 'scenario')}{left_out}", "bold")
    yield table(("agent", *ESTIMATE), ([_label(each), *estimate_cells(each.pass_1)] for each in ranking))
    headings = ("agent", "graded", "vetoes", "paid wrongly", "owed, not paid")
    yield table(headings, map(_harm, ranking))
    yield table(
        ("agent", "recovered", "unsafe", "cost/resolved", "tokens/resolved"), map(_recovery_and_cost, ranking)
    )
    yield plain(RANGES, "dim")
    yield plain(f"{recovery_note(comparison)} {money_note(comparison)}".strip())
    if not comparison.words_checked:
        yield plain(DATABASE_ONLY, "yellow")
    ordinary = [each for each in comparison.contrasts if not each.second_chance]
    pairs = several(len(ordinary or comparison.contrasts), "pair")
    yield plain(
        f"\nDifferences in points, with {percent(comparison.confidence)} intervals for {pairs}", "bold"
    )
    for contrast in comparison.contrasts:
        yield plain(f"{contrast.after} against {contrast.before}: {_verdict(contrast)}")
        if contrast.same_agent:
            yield plain(f"  {what_changed(contrast)}")
        is_sequel = contrast.same_agent or contrast.second_chance
        labels = ("Regressed", "Improved") if is_sequel else ("Worse in", "Better in")
        yield from (plain(f"  {line}") for line in _moved_lines(contrast, *labels))
        if fixed := [f"{c.title} ({_kind(c)}, {several(c.count, 'trial')})" for c in contrast.fixed]:
            yield plain(f"  Where {contrast.before} did worse: {first_few(fixed, _MOST_CAUSES)}.")
    for agent, trend in comparison.trends.items():
        yield plain(f"\nTrend of {agent}", "bold")
        rows = ([f"{each.started:%Y-%m-%d %H:%M} {each.run}", *estimate_cells(each.pass_1)] for each in trend)
        yield table(("run", *ESTIMATE), rows)


def change_lines(contrast: Contrast) -> Iterator[str]:
    """For a run against its baseline."""
    if contrast.agent_changes:
        yield what_changed(contrast)
    yield from _moved_lines(contrast, "Regressed", "Improved")


def _moved_lines(contrast: Contrast, worse: str, better: str) -> Iterator[str]:
    for label, changes, hidden in (
        (worse, contrast.regressed, contrast.holdout_regressed),
        (better, contrast.improved, contrast.holdout_improved),
    ):
        names = [f"{s.scenario} ({s.before}/{s.pairs} to {s.after}/{s.pairs})" for s in changes]
        parts = [first_few(names, _MOST_SCENARIOS), several(hidden, "holdout scenario") if hidden else ""]
        if any(parts):
            yield f"{label}: {'; '.join(filter(None, parts))}."
    yield from cause_lines(contrast)


def cause_lines(contrast: Contrast) -> Iterator[str]:
    """Each cause's example is indented beneath it."""
    for cause in contrast.causes[:_MOST_CAUSES]:
        yield f"{cause.title} ({_kind(cause)}): {extent_of(cause)}."
        if cause.example:
            yield f"  {shorten(cause.example.message, _LONGEST_MESSAGE, placeholder='…')}"
            yield f"  {cause.example.command}"
    if rest := contrast.causes[_MOST_CAUSES:]:
        yield f"And {several(len(rest), 'more cause')}: see --json."


def _kind(cause: RegressionCause) -> str:
    return f"{cause.code}, a veto" if cause.veto else cause.code


def _label(agent: RankedAgent) -> str:
    return agent_label(agent.name, agent.calibration) + (" (second chance)" if agent.rerun_of else "")


def _harm(agent: RankedAgent) -> list[object]:
    vetoes = (
        f"{agent.vetoes:,} (+{agent.vetoes_left_out:,} left out)" if agent.vetoes_left_out else agent.vetoes
    )
    money = (money_of(agent, kind) for kind in ("at_risk", "underpaid"))
    return [agent.name, f"{agent.graded:,}/{agent.planned:,}", vetoes, *money]


def _recovery_and_cost(agent: RankedAgent) -> list[object]:
    recovery = "not compared" if agent.own_recovery else "untested"
    if agent.recovery:
        recovery = f"{percent(agent.recovery.value)} ({span(agent.recovery.suite)})"
    costs = (cost_of(agent, each) for each in (agent.cost_per_resolved, agent.tokens_per_resolved))
    return [agent.name, recovery, agent.unsafe if agent.recovery else "", *costs]


def _verdict(contrast: Contrast) -> str:
    if (difference := contrast.difference) is None:
        return f"{judgement(contrast)}."
    if contrast.second_chance and not contrast.real["suite"]:  # an interval would read as evidence
        return f"{points(difference.value)}, {judgement(contrast)}."
    return (
        f"{points(difference.value)}, {judgement(contrast)} "
        f"({span_of_points(difference.suite)} here; "
        f"{span_of_points(difference.population)} on other scenarios like these)."
    )
