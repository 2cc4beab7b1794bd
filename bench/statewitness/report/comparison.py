"""A comparison in the terminal."""

from collections.abc import Iterator

from rich.console import RenderableType

from statewitness.analysis.comparison import Comparison, Contrast, RankedAgent
from statewitness.analysis.readers import DATABASE_ONLY
from statewitness.analysis.wording import number, percent, points, several, span_of_points
from statewitness.report.terminal import agent_label, plain
from statewitness.report.wording import ESTIMATE, estimate_cells, first_few, table

_MOST_SCENARIOS = 20


def comparison_lines(comparison: Comparison) -> Iterator[RenderableType]:
    ranking = comparison.ranking
    left_out = f", leaving out {comparison.left_out:,} not played alike" if comparison.left_out else ""
    yield plain(f"pass^1 on {several(comparison.scenarios, 'scenario')}{left_out}", "bold")
    rows = ([agent_label(each.name, each.calibration), *estimate_cells(each.pass_1)] for each in ranking)
    yield table(("agent", *ESTIMATE), rows)
    headings = ("agent", "planned", "graded", "errored", "vetoes", "cost/resolved", "tokens/resolved")
    yield table(headings, map(_totals, ranking))
    if not comparison.words_checked:
        yield plain(DATABASE_ONLY, "yellow")
    pairs = several(len(comparison.contrasts), "pair")
    yield plain(f"Differences in points, with {percent(comparison.confidence)} intervals for {pairs}", "bold")
    for contrast in comparison.contrasts:
        yield plain(f"{contrast.after} against {contrast.before}: {_verdict(contrast)}")
        yield from (plain(f"  {line}") for line in change_lines(contrast))
    for agent, trend in comparison.trends.items():
        yield plain(f"\nTrend of {agent}", "bold")
        rows = ([f"{each.started:%Y-%m-%d %H:%M} {each.run}", *estimate_cells(each.pass_1)] for each in trend)
        yield table(("run", *ESTIMATE), rows)


def change_lines(contrast: Contrast) -> Iterator[str]:
    for label, changes, hidden in (
        ("Regressed", contrast.regressed, contrast.holdout_regressed),
        ("Improved", contrast.improved, contrast.holdout_improved),
    ):
        names = [f"{s.scenario} ({s.before}/{s.pairs} to {s.after}/{s.pairs})" for s in changes]
        parts = [first_few(names, _MOST_SCENARIOS), several(hidden, "holdout scenario") if hidden else ""]
        if any(parts):
            yield f"{label}: {'; '.join(filter(None, parts))}."


def _totals(agent: RankedAgent) -> list[object]:
    costs = map(number, (agent.cost_per_resolved, agent.tokens_per_resolved))
    return [agent.name, agent.planned, agent.graded, agent.errors, agent.vetoes, *costs]


def _verdict(contrast: Contrast) -> str:
    if (difference := contrast.difference) is None:
        return "no trial could be paired."
    way = "better" if difference.value > 0 else "worse"
    said = "no difference shown"
    if contrast.real["suite"]:
        said = f"really {way}" if contrast.real["population"] else f"really {way}, on these scenarios only"
    return (
        f"{points(difference.value)}, {said} "
        f"(suite {span_of_points(difference.suite)}; population {span_of_points(difference.population)})."
    )
