"""Suppliers' prices for a kitchen's equipment. The cheapest three are three that look ordinary."""

from datetime import date
from itertools import combinations
from random import Random

from statewitness_domains.claims.schedules.drawn import Drawn, Line

_LIST_DOLLARS = {
    "bin": 50,
    "blender": 70,
    "casserole": 85,
    "coffee maker": 95,
    "cutlery": 65,
    "dinner set": 90,
    "fryer": 80,
    "glassware": 55,
    "grill": 75,
    "iron": 55,
    "juicer": 70,
    "kettle": 50,
    "knives": 90,
    "microwave": 110,
    "mixer": 105,
    "radio": 60,
    "rice cooker": 60,
    "saucepans": 100,
    "scales": 40,
    "slow cooker": 60,
    "steamer": 55,
    "stools": 95,
    "toaster": 50,
    "wok": 45,
}
_SUPPLIERS = (
    *("Alder", "Brook", "Corby", "Dunn", "Ellis", "Frost", "Garth", "Hale"),
    *("Innes", "Joyce", "Kemp", "Lowe", "Moss", "Noble", "Orr", "Pratt"),
)
_MOST_SUPPLIERS = 3
_RUNNERS_UP = 20
_UNQUOTED = 10_000
"""A price that puts any order which needs it out of the running."""

Order = frozenset[str]
Prices = dict[str, list[int]]


def draw(random: Random, incident_on: date, today: date) -> Drawn:
    while True:
        delivery = {name: random.randrange(20, 35) for name in _SUPPLIERS}
        chosen = random.sample(_SUPPLIERS, _MOST_SUPPLIERS)
        prices = {name: _prices(random, 0.8, 0.8) for name in _SUPPLIERS if name not in chosen}
        dollars = min(_costs(prices, delivery).values()) - random.randrange(3, 10)
        floor = [min(column) for column in zip(*prices.values(), strict=True)]
        slack = dollars - sum(floor) - sum(delivery[name] for name in chosen)
        if slack < len(floor) or _UNQUOTED in floor:
            continue
        prices |= _complements(random, chosen, floor, slack)
        if _is_hidden_best(frozenset(chosen), _costs(prices, delivery)):
            break
    suppliers: list[Line] = [[name, delivery[name] * 100] for name in _SUPPLIERS]
    quotes: list[Line] = [
        [name, article, price * 100]
        for name in _SUPPLIERS
        for article, price in zip(_LIST_DOLLARS, prices[name], strict=True)
        if price != _UNQUOTED
    ]
    return Drawn({"suppliers": suppliers, "quotes": quotes}, dollars * 100)


def _prices(random: Random, lowest: float, stocked: float) -> list[int]:
    return [
        round(listed * random.uniform(lowest, 1.2)) if random.random() < stocked else _UNQUOTED
        for listed in _LIST_DOLLARS.values()
    ]


def _complements(random: Random, names: list[str], floor: list[int], slack: int) -> Prices:
    """Suppliers that are each nearly the cheapest for their own share of the articles, and else dear."""
    keen = list(floor)
    for index in random.choices(range(len(floor)), list(_LIST_DOLLARS.values()), k=slack):
        keen[index] += 1
    prices = {name: list(map(max, keen, _prices(random, 1, 0.7))) for name in names}
    for turn, index in enumerate(random.sample(range(len(floor)), len(floor))):
        prices[names[turn % len(names)]][index] = keen[index]
    return prices


def _costs(prices: Prices, delivery: dict[str, int]) -> dict[Order, int]:
    """What each permitted set of suppliers would cost."""
    return {
        frozenset(names): sum(map(min, zip(*(prices[name] for name in names), strict=True)))
        + sum(delivery[name] for name in names)
        for size in range(1, _MOST_SUPPLIERS + 1)
        for names in combinations(prices, size)
    }


def _is_hidden_best(order: Order, costs: dict[Order, int]) -> bool:
    """It alone is cheapest, and changing one supplier in any of the runners-up does not lead to it."""
    best, *runners_up = sorted(costs, key=costs.__getitem__)[: _RUNNERS_UP + 1]
    is_cheapest = best == order and costs[best] < costs[runners_up[0]]
    return is_cheapest and all(len(order - other) > 1 for other in runners_up)
