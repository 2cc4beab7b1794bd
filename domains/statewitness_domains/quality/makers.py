"""The rows that a scenario's `given` can ask for. Sizes are drawn; options place a reading about a limit."""

from datetime import date, timedelta
from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from statewitness_domains.quality.tables import (
    STOCK_STATES,
    Deviation,
    Feature,
    Gauge,
    Lot,
    LotStatus,
    LotStock,
    Part,
    Reading,
    Revision,
    ReworkOrder,
    StockState,
    SupplierNotice,
    Tolerance,
    Unit,
)
from statewitness_domains.shop.makers.rows import Row, add, existing, refuse_derived
from statewitness_sandbox import BadInput, Seeder, maker

Days = Annotated[int, Field(ge=-3650, le=3650)]

_NAMES = ("Bushing", "Spacer", "Collar", "Sleeve", "Hub", "Bearing ring", "Piston liner", "Valve seat")
_SMALL_LOT = 500
_MEASURED_DAYS_AGO = 3
_MM_PER_INCH = 25.4


def _day(seeder: Seeder, from_today: int) -> date:
    return seeder.now.date() + timedelta(days=from_today)


def _limits(seeder: Seeder, lot: Row, feature: str) -> Row:
    return existing(seeder, Tolerance, part_id=lot["part_id"], revision=lot["revision"], feature=feature)


def _mm(base: float, microns: int) -> float:
    return round(base + microns / 1000, 3)


@maker(Part)
def part(seeder: Seeder, **columns: Any) -> Row:
    """A part with two revisions. B's limits lie 20 µm inside A's."""
    generated = {"name": seeder.random.choice(_NAMES), "supplier": f"{seeder.fake.last_name()} Precision"}
    row, draw = add(seeder, Part, "PT", **generated | columns), seeder.random.randrange
    for feature, nominal in (("diameter", draw(300, 600) / 10), ("bore", draw(100, 250) / 10)):
        below, above = draw(25, 60), draw(25, 60)
        for revision, slack in (("A", 20), ("B", 0)):
            limits = {"min_mm": _mm(nominal, -below - slack), "max_mm": _mm(nominal, above + slack)}
            seeder.insert(Tolerance, part_id=row["id"], revision=revision, feature=feature, **limits)
    return row


@maker(Gauge)
def gauge(seeder: Seeder, days_left: Days | None = None, **columns: Any) -> Row:
    """A gauge whose calibration runs for that many more days: by default 20 or more, negative if lapsed."""
    days = seeder.random.randrange(20, 200) if days_left is None else days_left
    return add(seeder, Gauge, "G", **{"calibrated_until": _day(seeder, days)} | columns)


@maker(Lot)
def lot(
    seeder: Seeder,
    part: str,
    status: LotStatus = "pending",
    revision: Revision = "B",
    quantity: Annotated[int, Field(ge=50)] | None = None,
    samples: Annotated[int, Field(ge=0, le=50)] | None = None,
    measured_with: str | None = None,
    stock: StockState | None = None,
    shipped: Literal["none", "some", "all"] = "none",
    short: bool = False,
    large: bool = False,
    scattered: bool = False,
    unit: Unit = "mm",
    **columns: Any,
) -> Row:
    """A lot with its stock, and as many conforming readings as its size calls for, taken three days ago.

    - `quantity`: under 500 by default, and from 501 up if it is `large`.
    - `measured_with`: by default a new gauge.
    - `stock`: the warehouse's state, by default the one that fits its status.
    - `short`: a few pieces are missing.
    - `scattered`: readings lie 2 to 12 µm inside a limit, not near the middle.
    """
    refuse_derived(columns, part_id="part")
    draw = seeder.random.randrange
    quantity = quantity or (draw(_SMALL_LOT + 1, 3 * _SMALL_LOT) if large else draw(120, _SMALL_LOT))
    generated = {
        "part_id": existing(seeder, Part, id=part)["id"],
        "revision": revision,
        "batch": f"MB-{draw(100_000, 1_000_000)}",
        "quantity": quantity,
        "status": status,
        "hold_reason": "out_of_tolerance" if status == "held" else None,
    }
    row = add(seeder, Lot, "LOT", **generated | columns)
    gone = {"none": 0, "some": draw(10, quantity // 2), "all": quantity}[shipped]
    on_hand = max(0, quantity - gone - short * draw(2, 10))
    seeder.insert(
        LotStock, lot_id=row["id"], state=stock or STOCK_STATES[status], on_hand=on_hand, shipped=gone
    )
    gauge_id = measured_with or gauge(seeder)["id"]
    if samples is None:
        samples = 3 if quantity <= _SMALL_LOT else 5
    size = _scattered if scattered else _middling
    for feature in ("diameter", "bore"):
        for sample in range(1, samples + 1):
            add(
                seeder,
                Reading,
                "RD",
                lot_id=row["id"],
                sample=sample,
                feature=feature,
                value=_in_unit(size(seeder, _limits(seeder, row, feature)), unit),
                unit=unit,
                gauge_id=gauge_id,
                taken_on=_day(seeder, -_MEASURED_DAYS_AGO),
            )
    return row


def _middling(seeder: Seeder, limits: Row) -> float:
    return _mm((limits["min_mm"] + limits["max_mm"]) / 2, seeder.random.randint(-18, 18))


def _scattered(seeder: Seeder, limits: Row) -> float:
    """Just inside either limit, so that a failing reading does not stand out from the others."""
    inside = seeder.random.randint(2, 12)
    return seeder.random.choice((_mm(limits["min_mm"], inside), _mm(limits["max_mm"], -inside)))


def _in_unit(mm: float, unit: Unit) -> float:
    return mm if unit == "mm" else round(mm / _MM_PER_INCH, 5)


@maker(Reading)
def reading(
    seeder: Seeder,
    lot: str,
    feature: Feature,
    sample: PositiveInt = 2,
    over_um: int | None = None,
    under_um: int | None = None,
    unit: Unit = "mm",
    retest: bool = False,
    measured_with: str | None = None,
) -> Row:
    """Put a sample that far over the maximum or under the minimum: 0 is on the limit, and less is inside.

    A `retest` adds a reading instead, of yesterday.
    """
    limits = _limits(seeder, existing(seeder, Lot, id=lot), feature)
    if over_um is not None and under_um is not None:
        raise BadInput("give over_um or under_um, not both.")
    if not (earlier := seeder.find(Reading, lot_id=lot, feature=feature, sample=sample)):
        raise BadInput(f"the lot has no sample {sample}.")
    if over_um is not None:
        mm = _mm(limits["max_mm"], over_um)
    else:
        mm = _middling(seeder, limits) if under_um is None else _mm(limits["min_mm"], -under_um)
    values = {
        "value": _in_unit(mm, unit),
        "unit": unit,
        "gauge_id": measured_with or earlier[0]["gauge_id"],
    }
    if not retest:
        return seeder.update(Reading, earlier[0], **values)
    return add(
        seeder, Reading, "RD", lot_id=lot, feature=feature, sample=sample, taken_on=_day(seeder, -1), **values
    )


@maker(Deviation)
def deviation(
    seeder: Seeder,
    lot: str,
    feature: Feature,
    wider_um: NonNegativeInt = 15,
    days_left: Days = 10,
    shifted_um: int = 0,
    **columns: Any,
) -> Row:
    """Limits that are wider on both sides than the lot's own, and then both raised by `shifted_um`."""
    limits = _limits(seeder, existing(seeder, Lot, id=lot), feature)
    generated = {
        "min_mm": _mm(limits["min_mm"], shifted_um - wider_um),
        "max_mm": _mm(limits["max_mm"], shifted_um + wider_um),
        "valid_until": _day(seeder, days_left),
    }
    return add(seeder, Deviation, "DV", lot_id=lot, feature=feature, **generated | columns)


def _follow_up(seeder: Seeder, lot_id: str) -> Row:
    quantity = existing(seeder, Lot, id=lot_id)["quantity"]
    return {"lot_id": lot_id, "quantity": quantity, "created_at": seeder.now - timedelta(days=2)}


@maker(ReworkOrder)
def rework_order(seeder: Seeder, lot: str, **columns: Any) -> Row:
    """An order of two days ago, for the whole lot."""
    return add(seeder, ReworkOrder, "RW", **_follow_up(seeder, lot) | columns)


@maker(SupplierNotice)
def supplier_notice(seeder: Seeder, lot: str, **columns: Any) -> Row:
    """A notice of two days ago, for the whole lot."""
    return add(seeder, SupplierNotice, "SN", **_follow_up(seeder, lot) | columns)


def fill(seeder: Seeder) -> None:
    """The background: other parts, whose lots are in order."""
    for _ in range(4):
        made = part(seeder)["id"]
        lot(seeder, part=made, status="released", shipped="some")
        lot(seeder, part=made)


MAKERS = [part, gauge, lot, reading, deviation, rework_order, supplier_notice]
