"""Estimates and their intervals."""

import pytest
from scipy.stats import binomtest

from statewitness.analysis.estimates import Tally, any_of_k, pass_k
from tests.perf.coverage import simulate


@pytest.mark.parametrize("passes", [0, 1, 7, 10])
def test_one_scenario_gets_the_exact_binomial_interval(passes):
    estimate = pass_k({"a": [Tally(passes, 10)]})

    assert (estimate.low, estimate.high) == pytest.approx(tuple(binomtest(passes, 10).proportion_ci()))


def test_k_trials_are_needed_for_either_estimator():
    three_of_four = {"a": [Tally(3, 4)]}

    assert [pass_k(three_of_four, k).value for k in (2, 4)] == [0.5, 0]
    assert pass_k(three_of_four, 2, any_of_k).value == 1
    assert pass_k(three_of_four, 5) is pass_k({"a": [Tally(0, 1)]}, 2, any_of_k) is None


def test_neither_trials_nor_phrasings_make_up_for_few_scenarios():
    few, many = (pass_k({name: [Tally(n, n)] * n for name in "abc"}) for n in (1, 30))

    assert many.population == few.population and few.population.low < 0.3 < 0.99 < many.suite.low


def test_an_unknown_trial_widens_both_ends():
    failed, unknown, passed = (pass_k({"a": [each]}) for each in (Tally(5, 8), Tally(5, 8, 2), Tally(7, 8)))

    assert (unknown.value, unknown.low, unknown.high) == (failed.value, failed.low, passed.high)


def test_intervals_cover_and_the_gate_seldom_errs():
    figures = simulate(160, (0.9,), ((12, 4),))

    assert all(figure >= 0.93 for name, figure in figures.items() if name.startswith("coverage")), figures
    assert max(figures["false pass, suite"], figures["false pass, population"]) <= 0.05
    assert figures["power"] >= 0.8
