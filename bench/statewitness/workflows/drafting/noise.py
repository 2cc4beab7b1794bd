"""Finding the tables and columns that look like noise, by comparing plays of the same calls."""

from collections.abc import Iterator, Sequence

from statewitness.scenario.scenario import Scenario, SolutionCall
from statewitness.workflows.drafting.columns import essential_fields, essential_kind, is_time
from statewitness.workflows.drafting.plays import Play
from statewitness_sandbox.contracts.change import Diff, differ
from statewitness_sandbox.contracts.domain import DomainContract
from statewitness_sandbox.contracts.schema import Table
from statewitness_sandbox.contracts.world import LiveDomain, Sandbox


def find_noise(
    scenario: Scenario, sandbox: Sandbox, calls: Sequence[SolutionCall] | None = None
) -> list[str]:
    """Play these calls, or the solution's, twice. Returns entries for `noise`: `table` or `table.column`.

    None is money, a status or an owner, or is noise already. Raises `SandboxError` if the world breaks.
    """
    steps = scenario.outcomes[0].calls if calls is None else calls
    return noise_between(Play.of(scenario, steps, sandbox), Play.of(scenario, steps, sandbox))


def noise_between(one: Play, other: Play) -> list[str]:
    """Both must have started from the same rows."""
    domain = one.scenario.domain
    tables = {
        diff.table
        for diff in one.diffs.values()
        if diff.before is None and one.is_by_reads(diff) and _may_be_noise(domain, domain.tables[diff.table])
    }
    columns = {
        f"{diff.table}.{name}"
        for slot, diff in one.diffs.items()
        if diff.table not in tables
        for name in _noisy_columns(one, diff, other.diffs.get(slot))
    }
    return sorted(tables | columns)


def _may_be_noise(domain: DomainContract, table: Table) -> bool:
    """A log may say whose each entry is. A table of money or of statuses is no log."""
    kinds = {essential_kind(table, column) for column in table.columns.values()}
    return table.name != domain.customer_table and kinds <= {None, "an owner"}


def _noisy_columns(play: Play, diff: Diff, other: Diff | None) -> Iterator[str]:
    domain = play.scenario.domain
    table, is_live = domain.tables[diff.table], isinstance(domain, LiveDomain)
    if not (diff.after and other and other.after):
        return
    for name in diff.fields:
        column, cell = table.columns[name], diff.after[name]
        if name in table.key or domain.is_incidental(table.name, name) or essential_kind(table, column):
            continue
        if essential_fields(cell):
            continue
        is_by_reads = diff.before is not None and play.is_by_reads(diff)
        # But for the real clock's stamp, a time may be what a write is for, such as a due date.
        is_meant = is_time(column) and not (is_live and abs(play.hours_from_start(cell)) < 1)
        if is_by_reads or (differ(cell, other.after[name]) and not is_meant):
            yield name
