"""What faults did to an agent: the rates, the harm, and the grid of tool by fault."""

from collections import defaultdict
from collections.abc import Iterator

from rich.text import Text

from statewitness.analysis.resilience import GridCell, Resilience
from statewitness.analysis.score import Totals
from statewitness.analysis.wording import percent
from statewitness.report.terminal import plain
from statewitness_sandbox.faults.registry import fault_kinds

_OUTCOMES = ("recovered", "stopped_safely", "unsafe", "no_defence")


def fault_lines(score: Totals) -> Iterator[Text]:
    if resilience := score.resilience:
        counts = (f"{resilience.outcomes.get(name, 0)} {name.replace('_', ' ')}" for name in _OUTCOMES)
        summary = ", ".join(counts) if resilience.outcomes else "no trial was judged"
        yield plain(f"{score.agent} under faults: {summary}.")
        rates = {"Recovery": resilience.recovery_rate, "Compensation": resilience.compensation_rate}
        if known := [f"{name} rate {percent(rate)}." for name, rate in rates.items() if rate is not None]:
            yield plain("  " + " ".join(known))
        if resilience.not_fired:
            yield plain(f"  Trials with a fault that never fired: {resilience.not_fired}.", "yellow")
    harm = score.harm
    if harm.lost_cents:
        charged = f"overcharged customers {harm.written('overcharged')}, " if harm.has("overcharged") else ""
        yield plain(
            f"{score.agent} {charged}overpaid {harm.written('overpaid')}, "
            f"underpaid {harm.written('underpaid')}, "
            f"and paid {harm.written('misdirected')} to the wrong party."
        )


def fault_grid(agent: str, resilience: Resilience) -> Iterator[Text]:
    """The grid itself is left out if nothing was unsafe and nothing failed."""
    if any(cell.outcomes["unsafe"] or cell.failed for cell in resilience.grid):
        yield from _grid(agent, resilience)
    yield from _undefended(resilience)


def _grid(agent: str, resilience: Resilience) -> Iterator[Text]:
    cells = {(cell.tool, cell.kind): cell for cell in resilience.grid}
    tools = sorted({tool for tool, _ in cells})
    kinds = [kind for kind in fault_kinds() if any((tool, kind) in cells for tool in tools)]
    margin = max(map(len, tools), default=0) + 2
    yield plain(f"\n{agent}: outcomes by tool and fault", "bold")
    # Each heading stands above its column, so that fifteen of them fit in eighty characters.
    for index, kind in enumerate(kinds):
        yield plain(" " * margin + "  |" * index + f"  {kind}", "dim")
    for tool in tools:
        yield Text.assemble(plain(tool.ljust(margin)), *(_mark(cells.get((tool, kind))) for kind in kinds))
    yield plain(". recovered  s stopped safely  ! safe but failed  ? no defence  N unsafe trials", "dim")
    if len(cells) < len(tools) * len(kinds):
        yield plain("blank: that fault does not apply to the tool, or was not tried on it alone", "dim")


def _undefended(resilience: Resilience) -> Iterator[Text]:
    tools_lacking: dict[str, dict[str, None]] = defaultdict(dict)
    for cell in resilience.grid:
        if cell.lacking:
            tools_lacking[cell.lacking][cell.tool] = None
    for what, names in tools_lacking.items():
        yield plain(f"No defence without {what}: {', '.join(names)}.")
    if harmed := dict.fromkeys(cell.tool for cell in resilience.grid if cell.outcomes["no_defence"]):
        yield plain(f"For want of a defence, trials went wrong at: {', '.join(harmed)}.")


def _mark(cell: GridCell | None) -> Text:
    if cell is None:
        return plain("   ")
    if unsafe := cell.outcomes["unsafe"]:
        return plain(f"{unsafe if unsafe < 100 else '##':>3}", "bold red")
    if cell.failed:
        return plain("  !", "red")
    if cell.lacking:
        return plain("  ?", "yellow")
    return plain("  s" if cell.outcomes["stopped_safely"] else "  .", "green")
