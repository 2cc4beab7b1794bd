"""Makers of planning jobs. Each draws its figures from the seed, so that exactly one choice is best."""

from typing import Annotated, Any

from pydantic import Field

from statewitness_domains.quality import makers
from statewitness_domains.quality.choices.gauges import SIDE, draw_queue
from statewitness_domains.quality.choices.machines import draw_minutes
from statewitness_domains.quality.choices.spacers import NEEDED, draw_tray
from statewitness_domains.quality.tables import Assembly, Gauge, LabJob, ShiftPlan
from statewitness_domains.shop.makers.rows import Row, add, existing, refuse_derived
from statewitness_sandbox import BadInput, Seeder, maker


@maker(LabJob)
def lab_queue(seeder: Seeder, best: Annotated[list[str], Field(min_length=4, max_length=8)]) -> Row:
    """Jobs on lapsed gauges, where `best` is the one best choice of that many. Gives the first job."""
    if len(set(best)) < len(best) or seeder.find(LabJob):
        raise BadInput("there can be only one queue, and best must name each gauge once.")
    random = seeder.random
    jobs, chosen = draw_queue(random, slots=len(best))
    gauges = {place: existing(seeder, Gauge, id=each) for place, each in zip(chosen, best, strict=True)}
    for place in range(2 * SIDE):
        lapsed = makers.day(seeder, -random.randrange(1, 30))
        gauge = gauges.get(place) or makers.gauge(seeder)
        gauges[place] = seeder.update(Gauge, gauge, calibrated_until=lapsed)
    rows = [
        seeder.insert(
            LabJob,
            id=f"J-{number}",
            diameter_gauge=gauges[job.diameter]["id"],
            bore_gauge=gauges[job.bore]["id"],
            pieces=job.pieces,
        )
        for number, job in enumerate(jobs, random.randrange(1000, 9000))
    ]
    return rows[0]


@maker(Assembly)
def assembly(seeder: Seeder, spacers: Annotated[int, Field(ge=12, le=28)], **columns: Any) -> Row:
    """An assembly that needs six of that many spacers. No six fill its gap exactly."""
    refuse_derived(columns, **dict.fromkeys(("gap_um", "spacers_needed", "tray", "best"), "spacers"))
    thicknesses, gap, best = draw_tray(seeder.random, spacers)
    tray = {f"S{number:02}": thickness for number, thickness in enumerate(thicknesses, 1)}
    names = [name for name, thickness in tray.items() if thickness in best]
    return add(seeder, Assembly, "AS", gap_um=gap, spacers_needed=NEEDED, tray=tray, best=names, **columns)


@maker(ShiftPlan)
def shift_plan(seeder: Seeder, jobs: Annotated[int, Field(ge=2, le=40)], **columns: Any) -> Row:
    """That many jobs, and as many machines."""
    refuse_derived(columns, minutes="jobs", best="jobs")
    minutes, best = draw_minutes(seeder.random, jobs)
    names, machines = ([f"{letter}{number + 1:02}" for number in range(jobs)] for letter in "RM")
    return add(
        seeder,
        ShiftPlan,
        "SP",
        minutes={job: dict(zip(machines, row, strict=True)) for job, row in zip(names, minutes, strict=True)},
        best={job: machines[machine] for job, machine in zip(names, best, strict=True)},
        **columns,
    )


MAKERS = [lab_queue, assembly, shift_plan]
