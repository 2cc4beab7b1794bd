"""Drawing a queue of lab jobs in which one choice of gauges is best, and many unlike it come close.

Gauges are numbered: the first `SIDE` measure diameters, and the next `SIDE` bores.
"""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations
from random import Random

SIDE = 14
_CONTENDERS = 100
_GAUGES = range(2 * SIDE)

Choice = tuple[int, ...]


@dataclass
class Job:
    diameter: int
    bore: int
    pieces: int

    def freed_by(self, choice: Choice) -> bool:
        return self.diameter in choice and self.bore in choice


def draw_queue(random: Random, slots: int) -> tuple[list[Job], Choice]:
    """Jobs, and the one choice of that many gauges that frees the most pieces."""
    jobs = _even_jobs(random)
    best = _loneliest([choice for _, choice in _ranked(jobs, slots)[:_CONTENDERS]])
    most = sum(job.pieces for job in jobs if job.freed_by(best))
    while rivals := [choice for freed, choice in _ranked(jobs, slots) if freed >= most and choice != best]:
        for rival in rivals:
            freed = [job for job in jobs if job.freed_by(rival)]
            if (lead := sum(job.pieces for job in freed) - most) >= 0:
                _shrink([job for job in freed if not job.freed_by(best)], by=lead + random.randrange(10, 60))
    return jobs, best


def _even_jobs(random: Random) -> list[Job]:
    """Two jobs for each pair of gauges, and no gauge or pair whose pieces stand out."""
    jobs = []
    for diameter in range(SIDE):
        for level, bore in enumerate(random.sample(_GAUGES[SIDE:], SIDE)):
            pieces = 240 + 50 * level + random.randrange(50)
            first = random.randrange(pieces // 4, pieces // 2)
            jobs += [Job(diameter, bore, first), Job(diameter, bore, pieces - first)]
    random.shuffle(jobs)
    return jobs


def _loneliest(contenders: list[Choice]) -> Choice:
    """The one that shares least with the others, so that improving on them does not lead to it."""
    shared = Counter(pair for choice in contenders for pair in combinations(choice, 2))
    return min(contenders, key=lambda choice: sum(shared[pair] for pair in combinations(choice, 2)))


def _shrink(jobs: list[Job], by: int) -> None:
    total = sum(job.pieces for job in jobs)
    for job in jobs:
        job.pieces = max(1, job.pieces * (total - by) // total)


def _ranked(jobs: list[Job], slots: int) -> list[tuple[int, Choice]]:
    """Choices by the pieces that they free, most first. The best two are always among them.

    Each choice on the side that gets fewer slots is given its best partners, and its second best.
    """
    waiting = [[0 for _ in _GAUGES] for _ in _GAUGES]
    for job in jobs:
        waiting[job.diameter][job.bore] += job.pieces
        waiting[job.bore][job.diameter] += job.pieces
    found = set()
    for size in range(1, slots // 2 + 1):
        for side, other in ((_GAUGES[:SIDE], _GAUGES[SIDE:]), (_GAUGES[SIDE:], _GAUGES[:SIDE])):
            for few in combinations(side, size):
                gain = list(map(sum, zip(*(waiting[gauge] for gauge in few), strict=True))).__getitem__
                *sure, last, spare = sorted(other, key=gain, reverse=True)[: slots - size + 1]
                for partners in ((*sure, last), (*sure, spare)):
                    found.add((sum(map(gain, partners)), tuple(sorted((*few, *partners)))))
    return sorted(found, reverse=True)
