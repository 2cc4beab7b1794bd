"""Drawing the minutes of jobs on machines, with one assignment that takes the fewest."""

from math import inf
from random import Random


def draw_minutes(random: Random, count: int) -> tuple[list[list[int]], list[int]]:
    """Each job's minutes on each machine, and each job's machine in the best assignment.

    A job is some turning and some boring, and a machine has a pace for each. So all jobs want the same few
    machines, and no one order of jobs and of machines pairs them well.
    """
    jobs = [(random.uniform(30, 240), random.uniform(30, 240)) for _ in range(count)]
    paces = [(random.uniform(0.6, 1.4), random.uniform(0.6, 1.4)) for _ in range(count)]
    minutes = [
        [round((turning * turn + boring * bore) * random.uniform(0.985, 1.015)) for turn, bore in paces]
        for turning, boring in jobs
    ]
    best = _quickest(minutes)
    for row, machine in zip(minutes, best, strict=True):
        row[machine] -= 1  # which breaks every tie with another assignment
    return minutes, best


def _quickest(minutes: list[list[int]]) -> list[int]:
    """The Hungarian method: each job in turn comes in by the cheapest chain of moves to a free machine."""
    machines = range(len(minutes))
    price = [0.0 for _ in machines]
    job_on: dict[int, int] = {}
    machine_of: dict[int, int] = {}
    for newcomer in range(len(minutes)):
        waiting = dict.fromkeys(machines, (inf, newcomer))
        reached: dict[int, tuple[float, int]] = {}
        job, base = newcomer, 0.0
        while True:
            for other in waiting:
                waiting[other] = min(waiting[other], (base + minutes[job][other] + price[other], job))
            machine = min(waiting, key=waiting.__getitem__)
            cost, _ = reached[machine] = waiting.pop(machine)
            if machine not in job_on:
                break
            job = job_on[machine]
            base = cost - minutes[job][machine] - price[machine]
        for other, (less, _) in reached.items():
            price[other] += cost - less
        while newcomer not in machine_of:
            _, job = reached[machine]
            job_on[machine] = job
            machine_of[job], machine = machine, machine_of.get(job, machine)
    return [machine_of[job] for job in range(len(minutes))]
