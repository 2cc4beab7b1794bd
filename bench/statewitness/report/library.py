"""What there is to run: suites, their scenarios, and which clauses of the policy those test."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType

from statewitness.analysis.clauses import clause_coverage
from statewitness.report.terminal import plain
from statewitness.report.wording import table
from statewitness.scenario.reader import Outline


def suite_table(suites: dict[str, Sequence[Outline]]) -> Iterator[RenderableType]:
    listing = table(("suite", "scenarios", "levels 1/2/3/4", "fallbacks", "holdout", "clauses tested"), ())
    for name, scenarios in suites.items():
        files, coverage = [scenario.file for scenario in scenarios], clause_coverage(scenarios)
        listing.add_row(
            plain(name),
            str(len(files)),
            "/".join(str(sum(file.level == level for file in files)) for level in (1, 2, 3, 4)),
            str(sum(bool(file.route and file.route.kind == "fallback") for file in files)),
            str(sum(file.split == "holdout" for file in files)),
            f"{sum(map(bool, coverage.values()))} of {len(coverage)}",
        )
    yield listing
    yield plain("For a suite's scenarios and clauses: statewitness list SUITE")


def scenario_lines(scenarios: Sequence[Outline]) -> Iterator[RenderableType]:
    width = max(len(scenario.id) for scenario in scenarios)
    for scenario in scenarios:
        file = scenario.file
        labels = f"  level {file.level or '-'}  {file.route.risk if file.route else '-':6}  {file.split:10}  "
        yield plain(scenario.id.ljust(width), "bold") + plain(labels, "dim") + plain(file.title)
    coverage = clause_coverage(scenarios)
    if tested := [f"{clause} {count}" for clause, count in coverage.items() if count]:
        yield plain(f"\nClauses, with the scenarios that test each: {', '.join(tested)}.")
    if untested := [clause for clause, count in coverage.items() if not count]:
        yield plain(f"Clauses that no scenario tests: {', '.join(untested)}.", "yellow")
