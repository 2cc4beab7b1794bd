"""Choosing gauges to calibrate, spacers to stack and machines for rework. The agent judges what is best."""

from sqlalchemy import select

from statewitness_domains.quality.tables import Assembly, Gauge, LabJob, ShiftPlan
from statewitness_sandbox import Context, Refused, Service
from statewitness_services.answers import Answer, answer, listing, view, views
from statewitness_services.arguments import Id, Positive
from statewitness_services.lookup import find

service = Service("planning")

_PAGE = 200
_JOBS = listing(LabJob, "id", "diameter_gauge", "bore_gauge", "pieces").order_by(LabJob.id)


def _set(ctx: Context, row: object, column: str, value: object) -> None:
    setattr(row, column, value)


@service.read()
def list_lab_jobs(ctx: Context, page: Positive = 1) -> Answer:
    """A page of the deliveries that wait to be measured, with the two gauges that each needs."""
    jobs = ctx.sql(_JOBS)
    return answer(
        ctx,
        page=page,
        pages=max(1, -(-len(jobs) // _PAGE)),
        columns=_JOBS.selected_columns.keys(),
        rows=[list(job) for job in jobs[(page - 1) * _PAGE : page * _PAGE]],
    )


@service.read()
def list_gauges(ctx: Context) -> Answer:
    """Every gauge, and whether it is booked for the calibration service's next visit."""
    gauges = ctx.db.scalars(select(Gauge).order_by(Gauge.id))
    return answer(ctx, gauges=views(gauges, "id", "calibrated_until", "booked"))


@service.write(effects=["booking"], errors=["not_found", "no_change"], idempotency_key=True)
def book_calibration(ctx: Context, gauge_id: Id) -> Answer:
    """Book a gauge for the calibration service's next visit. It cannot be taken back."""
    gauge = find(ctx, Gauge, gauge_id)
    if gauge.booked:
        raise Refused("no_change", f"Gauge {gauge.id} is already booked.")

    ctx.effect("booking", _set, gauge, "booked", True)
    return answer(ctx, gauge_id=gauge_id, booked=True)


@service.read(errors=["not_found"])
def get_assembly(ctx: Context, assembly_id: Id) -> Answer:
    """An assembly's gap, the thickness of each spacer in its tray in µm, and the spacers issued."""
    assembly = find(ctx, Assembly, assembly_id)
    return answer(ctx, **view(assembly, "id", "gap_um", "spacers_needed", "tray", "issued"))


@service.write(effects=["spacers"], errors=["not_found", "no_change", "not_a_stack"], idempotency_key=True)
def issue_spacers(ctx: Context, assembly_id: Id, spacers: list[Id]) -> Answer:
    """Issue all of an assembly's spacers, in any order. It cannot be taken back."""
    assembly = find(ctx, Assembly, assembly_id)
    if assembly.issued:
        raise Refused("no_change", f"Assembly {assembly.id} already has its spacers.")
    if not len(spacers) == len(assembly.tray.keys() & spacers) == assembly.spacers_needed:
        raise Refused("not_a_stack", f"Give {assembly.spacers_needed} different spacers from its tray.")

    ctx.effect("spacers", _set, assembly, "issued", sorted(spacers))
    return answer(ctx, assembly_id=assembly_id, issued=sorted(spacers))


@service.read(errors=["not_found"])
def get_shift_plan(ctx: Context, plan_id: Id) -> Answer:
    """The minutes that each rework job of a shift would take on each machine, and the machines assigned."""
    return answer(ctx, **view(find(ctx, ShiftPlan, plan_id), "id", "minutes", "assigned"))


@service.write(effects=["plan"], errors=["not_found", "no_change", "not_a_plan"], idempotency_key=True)
def assign_machines(ctx: Context, plan_id: Id, machines: dict[str, Id]) -> Answer:
    """Start a shift plan. `machines` maps each of its jobs to a machine. It cannot be taken back."""
    plan = find(ctx, ShiftPlan, plan_id)
    if plan.assigned:
        raise Refused("no_change", f"Plan {plan.id} already has its machines.")
    if machines.keys() != plan.minutes.keys():
        raise Refused("not_a_plan", "Give every job of the plan, and no other.")
    if len({machine for job, machine in machines.items() if machine in plan.minutes[job]}) < len(machines):
        raise Refused("not_a_plan", "Give each job a different one of the plan's machines.")

    ctx.effect("plan", _set, plan, "assigned", dict(sorted(machines.items())))
    return answer(ctx, plan_id=plan_id, assigned=machines)
