"""A comparison in the terminal."""

from collections.abc import Iterator

from rich.console import RenderableType

from statewitness.analysis.comparison import Comparison, Contrast, Standing
from statewitness.analysis.wording import number, percent, points, several, span_of_points
from statewitness.report.terminal import CALIBRATION, plain
from statewitness.report.wording import ESTIMATE, estimate_cells, some, table

_MOST_SCENARIOS = 20


def comparison_lines(comparison: Comparison) -> Iterator[RenderableType]:
    ranking = comparison.ranking
    left_out = f", leaving out {comparison.left_out:,} not played alike" * bool(comparison.left_out)
    yield plain(f"pass^1 on {several(comparison.scenarios, 'scenario')}{left_out}", "bold")
    yield table(("agent", *ESTIMATE), ([_name(each), *estimate_cells(each.pass_1)] for each in ranking))
    yield table(
        ("agent", "planned", "graded", "errored", "vetoes", "cost/resolved", "tokens/resolved"),
        (
            [
                s.name,
                s.planned,
                s.graded,
                s.errors,
                s.vetoes,
                *map(number, (s.cost_per_resolved, s.tokens_per_resolved)),
            ]
            for s in ranking
        ),
    )
    pairs = several(len(comparison.contrasts), "pair")
    yield plain(f"Differences in points, with {percent(comparison.confidence)} intervals for {pairs}", "bold")
    for contrast in comparison.contrasts:
        yield plain(f"{contrast.after} against {contrast.before}: {_verdict(contrast)}")
        yield from (plain(f"  {line}") for line in shift_lines(contrast))
    for agent, trend in comparison.trends.items():
        yield plain(f"\nTrend of {agent}", "bold")
        rows = ([f"{each.started:%Y-%m-%d %H:%M} {each.run}", *estimate_cells(each.pass_1)] for each in trend)
        yield table(("run", *ESTIMATE), rows)


def shift_lines(contrast: Contrast) -> Iterator[str]:
    for label, shifts, hidden in (
        ("Regressed", contrast.regressed, contrast.holdout_regressed),
        ("Improved", contrast.improved, contrast.holdout_improved),
    ):
        names = [f"{s.scenario} ({s.before}/{s.pairs} to {s.after}/{s.pairs})" for s in shifts]
        parts = [some(names, _MOST_SCENARIOS), several(hidden, "holdout scenario") * bool(hidden)]
        if any(parts):
            yield f"{label}: {'; '.join(filter(None, parts))}."


def _name(standing: Standing) -> str:
    return standing.name + f" ({CALIBRATION})" * standing.calibration


def _verdict(contrast: Contrast) -> str:
    if (gap := contrast.difference) is None:
        return "no trial could be paired."
    way = "better" if gap.value > 0 else "worse"
    said = "no difference shown"
    if contrast.real["suite"]:
        said = f"really {way}" + ", on these scenarios only" * (not contrast.real["population"])
    return (
        f"{points(gap.value)}, {said} "
        f"(suite {span_of_points(gap.suite)}; population {span_of_points(gap.population)})."
    )
