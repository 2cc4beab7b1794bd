"""An audit in the terminal."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.table import Table

from statewitness.analysis.audit import Audit
from statewitness.report.terminal import STYLES, plain


def audit_lines(audit: Audit) -> Iterator[RenderableType]:
    flawed = [scenario for scenario in audit.scenarios if not scenario.ok]
    for scenario in flawed:
        yield plain(scenario.scenario, STYLES["fail"])
        yield from (plain(f"  {problem}") for problem in scenario.problems)
        yield plain("")
    table = Table("variant", "must", "did", box=None, pad_edge=False)
    played, right = audit.mutants + audit.harmless, audit.killed + audit.harmless_passed
    for kind, verdict in audit.right_verdicts.items():
        count = f"{right[kind]} of {played[kind]}" if played[kind] else "untested: none could be made"
        table.add_row(kind, verdict, count)
    yield table
    yield plain("")
    checks = Table("check", "domain", "result", box=None, pad_edge=False)
    for each in audit.checks:
        result = f"does not apply: {each.reason}" if each.status == "does_not_apply" else each.status
        checks.add_row(each.check, plain(each.domain), plain(result))
    yield checks
    for gap in (each for each in audit.checks if each.is_gap):
        yield plain(str(gap), "yellow")
    # Rounded down, so that a survivor never shows as 100%.
    killed, mutants = audit.killed.total(), audit.mutants.total()
    rate = f"{1000 * killed // mutants / 10:g}%" if mutants else "not measured"
    untested = f" Untested, as none could be made: {', '.join(audit.untested)}." if audit.untested else ""
    yield plain(
        f"\nDeliberately wrong variants caught: {rate} ({killed} of {mutants}).{untested} "
        f"Harmless variants passed: {audit.harmless_passed.total()} of {audit.harmless.total()}."
    )
    yield plain(
        f"Scenarios with problems: {len(flawed)} of {len(audit.scenarios)}. "
        f"Seeds: {', '.join(map(str, audit.seeds))}.",
        STYLES["pass" if audit.ok else "fail"],
    )
