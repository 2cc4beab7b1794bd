"""Reading lots, drawings, measurements and stock. No result says whether a lot conforms."""

from sqlalchemy import select

from statewitness_domains.quality.tables import Lot, Part
from statewitness_sandbox import Context, Service
from statewitness_services.answers import Answer, answer, view, views
from statewitness_services.arguments import Id
from statewitness_services.lookup import find

service = Service("records")

_LOT = ("part_id", "revision", "batch", "quantity", "status", "hold_reason")


@service.read(errors=["not_found"])
def get_lot(ctx: Context, lot_id: Id) -> Answer:
    """A lot in the quality system, with its deviations, rework orders and supplier notices."""
    lot = find(ctx, Lot, lot_id)
    return answer(
        ctx,
        lot_id=lot.id,
        **view(lot, *_LOT, "note"),
        deviations=views(lot.deviations, "feature", "min_mm", "max_mm", "status", "valid_until"),
        rework_orders=views(lot.rework_orders, "id", "feature", "quantity", "status", "created_at"),
        supplier_notices=views(lot.notices, "id", "feature", "quantity", "created_at"),
    )


@service.read()
def list_lots(ctx: Context, part_id: Id | None = None, batch: Id | None = None) -> Answer:
    """All lots, or those of a part, of a material batch, or of both."""
    wanted = {name: value for name, value in (("part_id", part_id), ("batch", batch)) if value}
    lots = ctx.db.scalars(select(Lot).filter_by(**wanted).order_by(Lot.id))
    return answer(ctx, lots=[{"lot_id": lot.id, **view(lot, *_LOT)} for lot in lots])


@service.read(errors=["not_found"])
def get_part(ctx: Context, part_id: Id) -> Answer:
    """A part, and the tolerances of each revision of its drawing."""
    part = find(ctx, Part, part_id)
    return answer(
        ctx,
        part_id=part.id,
        **view(part, "name", "supplier", "safety_critical"),
        tolerances=views(part.tolerances, "revision", "feature", "min_mm", "max_mm"),
    )


@service.read(errors=["not_found"])
def get_readings(ctx: Context, lot_id: Id) -> Answer:
    """The laboratory's measurements of a lot, oldest first, and the gauges that took them."""
    readings = find(ctx, Lot, lot_id).readings
    return answer(
        ctx,
        lot_id=lot_id,
        readings=views(readings, "sample", "feature", "value", "unit", "gauge_id", "taken_on"),
        gauges=views(dict.fromkeys(reading.gauge for reading in readings), "id", "calibrated_until"),
    )


@service.read(errors=["not_found"])
def get_stock(ctx: Context, lot_id: Id) -> Answer:
    """The warehouse's record of a lot."""
    return answer(ctx, **view(find(ctx, Lot, lot_id).stock, "lot_id", "state", "on_hand", "shipped"))
