"""Tenders to restore furniture. Each firm batches it in its own way, and a mix of firms is cheapest."""

from collections.abc import Iterator, Sequence
from datetime import date
from random import Random
from typing import NamedTuple

from statewitness_domains.claims.schedules.drawn import Drawn

_ARTICLES = (
    *("banquette", "barrel", "bed", "bench", "bookcase", "bureau", "cabinet", "chest", "clock", "cot"),
    *("desk", "dresser", "easel", "hatstand", "headboard", "lectern", "mirror", "ottoman", "piano"),
    *("rocker", "screen", "sideboard", "settee", "stool", "table", "trolley", "trunk", "wardrobe"),
)
_FIRMS = (
    *("Irwin", "Marsh", "Nash", "Oakes", "Pike", "Quinn", "Rowe"),
    *("Stone", "Tate", "Usher", "Vale", "Webb", "Young", "Zane"),
)
_BATCH_SIZES = (3, 4, 4, 4, 4, 4, 5)
_BARGAINS = 10

Batch = frozenset[str]


class _Tender(NamedTuple):
    firm: str
    batch: Batch


def draw(random: Random, incident_on: date, today: date) -> Drawn:
    # Two ways to mix firms are built in, so that finding one does not end the search.
    seeds = [*_batches(random), *_batches(random)]
    mixed = [_Tender(*pair) for pair in zip(random.sample(_FIRMS, len(_FIRMS)), seeds, strict=True)]
    tenders = [_Tender(firm, batch) for firm, kept in mixed for batch in _batches(random, kept)]
    awards = list(_awards(frozenset(_ARTICLES), tenders))
    while True:
        work = {article: random.randrange(40, 75) for article in _ARTICLES}
        dollars = {
            tender: round(
                sum(work[article] for article in tender.batch)
                * (random.uniform(0.9, 1) if tender in mixed else random.uniform(0.86, 1.16))
            )
            for tender in tenders
        }
        if _is_deceptive(awards, dollars):
            break
    lines = sorted((each.firm, ", ".join(sorted(each.batch)), dollars[each] * 100) for each in tenders)
    return Drawn({"tenders": lines}, min(sum(map(dollars.__getitem__, award)) for award in awards) * 100)


def _batches(random: Random, kept: Batch = frozenset()) -> list[Batch]:
    """All the articles in batches, of which `kept` is one."""
    rest = [article for article in _ARTICLES if article not in kept]
    sizes = list(_BATCH_SIZES)
    if kept:
        sizes.remove(len(kept))
    random.shuffle(rest)
    batches = [frozenset(rest.pop() for _ in range(size)) for size in sizes]
    return [kept, *batches] if kept else batches


def _awards(articles: Batch, tenders: Sequence[_Tender]) -> Iterator[list[_Tender]]:
    """Every set of tenders that has each of the articles exactly once."""
    if not articles:
        yield []
        return
    first = min(articles)
    fitting = [tender for tender in tenders if tender.batch <= articles]
    for tender in fitting:
        if first in tender.batch:
            for rest in _awards(articles - tender.batch, fitting):
                yield [tender, *rest]


def _is_deceptive(awards: Sequence[list[_Tender]], dollars: dict[_Tender, int]) -> bool:
    """The one cheapest award mixes many firms, and has none of the lowest prices per article."""
    totals = [sum(map(dollars.__getitem__, award)) for award in awards]
    best = awards[totals.index(min(totals))]
    bargains = sorted(dollars, key=lambda tender: dollars[tender] / len(tender.batch))[:_BARGAINS]
    is_mixed = len({tender.firm for tender in best}) > 3
    return is_mixed and totals.count(min(totals)) == 1 and set(best).isdisjoint(bargains)
