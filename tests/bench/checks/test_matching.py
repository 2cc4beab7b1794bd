"""The index and the matching agree with trying every row against every entry."""

from itertools import permutations

from hypothesis import given
from hypothesis import strategies as st

from statewitness.checks.matching import match_rows
from statewitness.checks.row_index import RowIndex
from statewitness.scenario.expectations import Between, Contains, OneOf
from statewitness.scenario.pattern import Pattern
from statewitness_sandbox.contracts.change import Diff
from tests.bank import bank

CLIENTS = bank.tables["clients"]
CELLS = {
    "version": st.sampled_from([1, 1.0, True, 2, 3, None]),
    "street": st.sampled_from(["1 High St", "1 HIGH ST.", "2 Low Rd"]),
    "tags": st.sampled_from([["a", "b"], ["b", "a"], [], None]),
}


def one_of(name):
    return st.lists(CELLS[name], min_size=1, max_size=2).map(lambda c: OneOf(CLIENTS.columns[name], tuple(c)))


EXPECTED = {
    "version": one_of("version") | st.builds(Between, st.integers(1, 2), st.integers(2, 3)),
    "street": one_of("street") | st.just(Contains(("High",))),
    "tags": one_of("tags"),
}
ENTRIES = st.fixed_dictionaries({}, optional=EXPECTED).map(lambda v: Pattern("insert", CLIENTS, values=v))
ROWS = st.lists(st.fixed_dictionaries(CELLS), max_size=5).map(
    lambda rows: [Diff(table="clients", key={"id": n}, before=None, after=row) for n, row in enumerate(rows)]
)


@given(ROWS, st.lists(ENTRIES, max_size=4))
def test_the_most_rows_are_paired_and_the_earliest(rows, wanted):
    kept = []
    for row in rows:
        orders = permutations(wanted, len(kept) + 1)
        if any(all(map(Pattern.covers, order, [*kept, row])) for order in orders):
            kept.append(row)

    pairs = match_rows(rows, wanted)

    assert list(pairs.values()) == kept
    assert all(pattern.covers(row) for pattern, row in pairs.items())


@given(ROWS, ENTRIES)
def test_the_nearest_row_is_the_first_with_the_fewest_wrong_columns(rows, pattern):
    misses = [len(pattern.misses(row.after)) for row in rows]

    assert RowIndex(rows).nearest(pattern) == (misses.index(min(misses)) if rows else None)


def test_a_long_chain_of_rows_moves_along_to_make_room():
    wanted = [
        Pattern("insert", CLIENTS, values={"version": OneOf(CLIENTS.columns["version"], (n, n + 1))})
        for n in range(1500)
    ]
    versions = [*range(1, 1500), 0]
    rows = [Diff(table="clients", key={"id": n}, before=None, after={"version": n}) for n in versions]

    assert [row.key["id"] for row in map(match_rows(rows, wanted).get, wanted)] == list(range(1500))
