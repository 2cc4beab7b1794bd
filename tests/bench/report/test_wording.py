"""Figures and codes, in words."""

import pytest

from statewitness.analysis.wording import percent, points
from statewitness.core.codes import CODES, TITLES, title_of
from statewitness.core.history import Ending


@pytest.mark.parametrize(
    ("share", "shown"),
    [
        *[(0, "0%"), (1e-7, "<0.1%"), (0.001, "0.1%"), (1 / 3, "33.3%"), (0.999, "99.9%")],
        *[(0.9995, "99.95%"), (0.99991234, ">99.9%"), (0.9999998, ">99.9%"), (1, "100%")],
    ],
)
def test_a_share_is_short_and_is_all_or_nothing_only_if_it_is(share, shown):
    assert percent(share) == shown


@pytest.mark.parametrize("threshold", [0.05, 0.33333, 2 / 3, 0.9, 0.9925, 0.999, 0.9995])
def test_what_falls_short_of_a_threshold_is_shown_below_it(threshold):
    for gap in (1e-9, 1e-6, 1e-5, 1e-4, 4e-4):
        assert float(percent(threshold - gap, threshold)[:-1]) < float(percent(threshold)[:-1])
        assert float(points(-threshold - gap, -threshold)) < float(points(-threshold))
    assert percent(threshold, threshold) == percent(threshold)


def test_every_code_and_error_has_a_title_of_its_own():
    names = {*CODES, *(ending for ending in Ending if ending.is_error)}

    assert len({TITLES[name] for name in names}) == len(names)
    assert title_of("memo_too_lively") == "Memo too lively"
