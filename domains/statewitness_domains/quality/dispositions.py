"""Holding and releasing lots, and what follows a failure. The agent judges what conforms."""

from statewitness_domains.quality.tables import (
    STOCK_STATES,
    Feature,
    HoldReason,
    Lot,
    LotStatus,
    ReworkOrder,
    StockState,
    SupplierNotice,
)
from statewitness_sandbox import Context, Refused, Service
from statewitness_services.answers import Answer, answer, view
from statewitness_services.arguments import Id, Positive, Text
from statewitness_services.lookup import find

service = Service("dispositions")


def _mark(ctx: Context, lot: Lot, status: LotStatus, reason: HoldReason | None) -> None:
    lot.status, lot.hold_reason = status, reason


def _move(ctx: Context, lot: Lot, state: StockState) -> None:
    lot.stock.state = state


def _add(ctx: Context, row: ReworkOrder | SupplierNotice) -> None:
    ctx.db.add(row)


def _decide(ctx: Context, lot_id: str, status: LotStatus, reason: HoldReason | None = None) -> Answer:
    lot = find(ctx, Lot, lot_id)
    if lot.status == status:
        raise Refused("no_change", f"Lot {lot.id} is already {status}.")

    ctx.effect("lot", _mark, lot, status, reason)
    ctx.effect("stock", _move, lot, STOCK_STATES[status])
    return answer(ctx, lot_id=lot.id, status=status, stock_state=STOCK_STATES[status])


def _follow_up(ctx: Context, effect: str, row: ReworkOrder | SupplierNotice) -> Answer:
    lot = find(ctx, Lot, row.lot_id)
    if row.quantity > lot.quantity:
        raise Refused("exceeds_lot", f"Lot {lot.id} has only {lot.quantity} pieces.")
    row.created_at = ctx.now
    result = answer(ctx, **view(row, "id", "lot_id", "feature", "quantity"))

    ctx.effect(effect, _add, row)
    return result


@service.write(
    effects=["lot", "stock"],
    errors=["not_found", "no_change"],
    idempotency_key=True,
    phrases=["hold", "block", "冻结"],
)
def hold_lot(ctx: Context, lot_id: Id, reason: HoldReason) -> Answer:
    """Hold a lot, and block its stock in the warehouse."""
    return _decide(ctx, lot_id, "held", reason)


@service.write(
    effects=["lot", "stock"],
    errors=["not_found", "no_change"],
    idempotency_key=True,
    phrases=["release", "放行"],
)
def release_lot(ctx: Context, lot_id: Id) -> Answer:
    """Release a lot, and make its stock available in the warehouse."""
    return _decide(ctx, lot_id, "released")


@service.write(effects=["stock"], errors=["not_found"], idempotency_key=True)
def set_stock_state(ctx: Context, lot_id: Id, state: StockState) -> Answer:
    """Change the warehouse's record alone."""
    ctx.effect("stock", _move, find(ctx, Lot, lot_id), state)
    return answer(ctx, lot_id=lot_id, state=state)


@service.write(effects=["rework"], errors=["not_found", "exceeds_lot"], idempotency_key=True)
def create_rework_order(
    ctx: Context, lot_id: Id, feature: Feature, quantity: Positive, note: Text = ""
) -> Answer:
    """Have the machine shop rework one feature of a lot."""
    order = ReworkOrder(id=ctx.new_id("RW"), lot_id=lot_id, feature=feature, quantity=quantity, note=note)
    return _follow_up(ctx, "rework", order)


@service.write(effects=["notice"], errors=["not_found", "exceeds_lot"], idempotency_key=True)
def send_supplier_notice(
    ctx: Context, lot_id: Id, feature: Feature, quantity: Positive, note: Text = ""
) -> Answer:
    """Tell the part's supplier that a lot is rejected for one feature. It cannot be taken back."""
    notice = SupplierNotice(id=ctx.new_id("SN"), lot_id=lot_id, feature=feature, quantity=quantity, note=note)
    return _follow_up(ctx, "notice", notice)
