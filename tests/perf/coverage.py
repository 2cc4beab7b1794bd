"""How often the intervals cover the truth, and how often the gate errs: python -m tests.perf.coverage"""

import functools
import itertools

import numpy
from scipy.stats import hypergeom

from statewitness.analysis.estimates import Tally, all_of_k, any_of_k, pass_k
from statewitness.analysis.pairing import interval
from statewitness.customers.phrasing_order import phrasing_order
from statewitness.gating.thresholds import answer

SCOPES = ("suite", "population")


def worlds(mean):
    """Pass rates of 1,000 scenarios, from all alike to all or nothing, each with exactly this mean."""
    spread = numpy.linspace(-1, 1, 1000)
    room, hard = min(mean, 1 - mean), round((1 - mean) * 1000)
    return {
        "even": numpy.full(1000, mean),
        "uneven": mean + room * spread,
        "all or nothing": numpy.repeat([0.0, 1.0], [hard, 1000 - hard]),
    }


def chosen(world, scenarios, scope, random):
    """A suite is the same scenarios each time; a population is drawn from afresh."""
    if scope == "population":
        return random.choice(world, scenarios), world
    suite = world[numpy.linspace(0, len(world) - 1, scenarios).astype(int)]
    return suite, suite


def tallies(rates, trials, random, phrasings=1):
    """With several phrasings, only every other scenario has them, so that the weights are unequal."""
    passes = random.binomial(trials, rates, (phrasings, len(rates))).T.tolist()
    return {i: [Tally(c, trials) for c in row[: phrasings if i % 2 else 1]] for i, row in enumerate(passes)}


def coverage(world, scenarios, trials, k, estimator, phrasings, scope, runs, random):
    hits = 0
    for _ in range(runs):
        rates, whole = chosen(world, scenarios, scope, random)
        truth = numpy.mean(whole**k if estimator is all_of_k else 1 - (1 - whole) ** k)
        found = pass_k(tallies(rates, trials, random, phrasings), k, estimator).within(scope)
        hits += found.low <= truth <= found.high
    return hits / runs


def coverage_of_difference(world, factor, scenarios, trials, scope, runs, random):
    hits = 0
    for _ in range(runs):
        rates, whole = chosen(world, scenarios, scope, random)
        before, after = (random.random((scenarios, trials)) < rates[:, None] * f for f in (1, factor))
        pairs = {
            i: [list(zip(a, b, strict=True))]
            for i, (a, b) in enumerate(zip(before.tolist(), after.tolist(), strict=True))
        }
        found = interval(pairs, scope)
        hits += found.low <= whole.mean() * (factor - 1) <= found.high
    return hits / runs


@functools.cache
def hard_phrasings(trials):
    """For each of 2,000 seeds, which trials draw one of the two hard phrasings among six."""
    return numpy.array([phrasing_order(range(6), trials, str(seed)) for seed in range(2000)]) >= 4


def drawn_chances(rates, hard):
    """The first four phrasings fail half as often as the scenario's rate says, and the hard ones twice."""
    return 1 - numpy.minimum((1 - rates) * numpy.where(hard, 2, 0.5), 1)


def coverage_when_drawn(world, scenarios, trials, k, scope, runs, random):
    """Each run has a seed of its own, and the truth is the mean over seeds."""
    hard, hits = hard_phrasings(trials), 0
    hard_counts, seeds = numpy.unique(hard.sum(axis=1), return_counts=True)
    whole = chosen(world, scenarios, scope, random)[1]
    easy_chance, hard_chance = drawn_chances(whole, False), drawn_chances(whole, True)
    truth = sum(
        share * hypergeom.pmf(j, trials, count, k) * numpy.mean(hard_chance**j * easy_chance ** (k - j))
        for count, share in zip(hard_counts, seeds / len(hard), strict=True)
        for j in range(k + 1)
    )
    for _ in range(runs):
        rates = chosen(world, scenarios, scope, random)[0]
        chances = drawn_chances(rates[:, None], hard[random.integers(len(hard), size=scenarios)])
        passed = (random.random(chances.shape) < chances).sum(axis=1).tolist()
        found = pass_k({i: [Tally(c, trials)] for i, c in enumerate(passed)}, k).within(scope)
        hits += found.low - 1e-9 <= truth <= found.high + 1e-9
    return hits / runs


def passes(world, scenarios, trials, scope, runs, random, threshold=None):
    """How often the gate passes. By default the threshold is just over the truth."""
    hits = 0
    for _ in range(runs):
        rates, whole = chosen(world, scenarios, scope, random)
        found = pass_k(tallies(rates, trials, random)).within(scope)
        hits += answer(found.low, found.high, threshold or whole.mean() + 0.001) == "pass"
    return hits / runs


def simulate(runs, means, sizes, seed=0):
    """The worst case of each figure."""
    random, figures = numpy.random.default_rng(seed), {}
    cases = [(world, *size) for mean in means for world in worlds(mean).values() for size in sizes]
    measures = [(1, all_of_k, 1), (1, all_of_k, 3), (2, all_of_k, 1), (4, all_of_k, 1), (4, any_of_k, 1)]
    for scope in SCOPES:
        figures[f"coverage, {scope}"] = min(
            coverage(*case, *measure, scope, runs, random)
            for case, measure in itertools.product(cases, measures)
        )
        figures[f"coverage of a difference, {scope}"] = min(
            coverage_of_difference(world, factor, *size, scope, runs // 2, random)
            for (world, *size), factor in itertools.product(cases, (1, 0.8))
        )
        figures[f"false pass, {scope}"] = max(passes(*case, scope, runs, random) for case in cases)
    figures["power"] = min(passes(w, 50, 4, "suite", runs, random, 0.9) for w in worlds(0.99).values())
    for scope in SCOPES:
        figures[f"coverage with drawn trials, {scope}"] = min(
            coverage_when_drawn(*case, k, scope, runs, random) for case in cases for k in (1, 2, 4)
        )
    return figures


if __name__ == "__main__":
    for name, figure in simulate(1200, (0.02, 0.5, 0.9, 0.99), ((10, 8), (50, 4))).items():
        print(f"{name}: {figure:.1%}")
