"""A comparison as one HTML file that opens offline."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from os.path import commonpath
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

from statewitness.analysis.comparison import compare_sides
from statewitness.analysis.ranking import RankedAgent
from statewitness.analysis.readers import standing
from statewitness.analysis.run import Run, RunLike
from statewitness.analysis.sides import Side, open_sides
from statewitness.analysis.wording import points, span_of_points
from statewitness.report import comparison_wording
from statewitness.report.destination import writing
from statewitness.report.html.comparison_archive import ComparisonArchive
from statewitness.report.html.cost_plot import Entry, Plot, cost_plot
from statewitness.report.html.rendering import render
from statewitness.report.wording import suspect_lines

_MOST_NAMED_COLUMNS = 4


class Column(NamedTuple):
    """An agent, as the page names it."""

    position: int
    figures: RankedAgent
    badge: str

    @property
    def run(self) -> str:
        """What tells its run from the others. Empty if the agent's name is enough."""
        return self.figures.name.removeprefix(self.figures.agent).removeprefix(" in ")


def write_comparison_html(
    runs: RunLike | Sequence[RunLike],
    path: str | Path,
    *,
    common: bool = False,
    holdout: bool = False,
    agents: Sequence[str] = (),
) -> Path:
    """Write what `compare` finds in these runs, with their conversations."""
    runs = [runs] if isinstance(runs, Run | str | Path) else list(runs)
    picked = open_sides(runs, common=common, holdout=holdout, agents=agents)
    sides = {side.name: side for side in _with_short_names(picked)}
    comparison = compare_sides(list(sides.values()), holdout)
    columns = [Column(n, each, _badge(comparison.ranking, n)) for n, each in enumerate(comparison.ranking)]
    one_agent = len({each.agent for each in comparison.ranking}) == 1
    opened = list(dict.fromkeys(side.run for side in sides.values()))
    text = render(
        "comparison.html",
        styles=["comparison.css"],
        scripts=["alignment.js", "pair.js", "filters.js"],
        comparison=comparison,
        columns=columns,
        named={column.figures.name: column for column in columns},
        one_agent=one_agent,
        runs=opened,
        words=standing(opened[0].manifest.examination),
        archive=ComparisonArchive([sides[each.name] for each in comparison.ranking], holdout),
        plots={
            "Cost": _plot(columns, one_agent, lambda each: each.cost_per_resolved),
            "Tokens": _plot(columns, one_agent, lambda each: each.tokens_per_resolved),
        },
        wording=comparison_wording,
        suspects=suspect_lines(comparison.suspect_scenarios),
        points=points,
        span_of_points=span_of_points,
    )
    with writing(Path(path), *(run.path for run in opened)) as file:
        file.write(text)
    return Path(path)


def _badge(ranking: Sequence[RankedAgent], position: int) -> str:
    """In a wide matrix a badge stands for its agent, so there a letter tells those of one rank apart."""
    if (rank := ranking[position].rank) is None:
        return "↻"
    if len(ranking) > _MOST_NAMED_COLUMNS and sum(each.rank == rank for each in ranking) > 1:
        return f"{rank}{ascii_lowercase[(position + 1 - rank) % len(ascii_lowercase)]}"
    return str(rank)


def _with_short_names(sides: Sequence[Side]) -> list[Side]:
    """A run is named without the folders that all the runs are in."""
    parent = commonpath([side.run.path.resolve().parent for side in sides])
    return [
        replace(side, name=f"{side.sample.agent} in {side.run.path.resolve().relative_to(parent)}")
        if side.name != side.sample.agent
        else side
        for side in sides
    ]


def _plot(
    columns: Sequence[Column], by_run: bool, cost_of: Callable[[RankedAgent], float | None]
) -> Plot | None:
    entries = []
    for column in columns:
        each, cost = column.figures, cost_of(column.figures)
        if each.rerun_of is None and each.pass_1 and cost is not None:
            label = f"{column.badge}. {column.run if by_run else each.name}"
            entries.append(Entry(label, cost, each.pass_1, each.all_vetoes > 0))
    return cost_plot(entries) if entries else None
