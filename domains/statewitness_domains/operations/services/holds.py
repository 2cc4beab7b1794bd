"""Orders that are stuck before the warehouse."""

from sqlalchemy import select

from statewitness_domains.operations.services.effects import insert, update
from statewitness_domains.operations.tables import Hold
from statewitness_sandbox import Context, Refused, Service
from statewitness_services.answers import Answer, answer, views
from statewitness_services.arguments import Id
from statewitness_services.lookup import find, find_order
from statewitness_services.tables import Payment, PaymentMethod

service = Service("holds")


@service.read()
def list_holds(ctx: Context) -> Answer:
    """Why orders are stuck. A hold that is open keeps its order from shipping."""
    holds = ctx.db.scalars(select(Hold).order_by(Hold.order_id))
    return answer(ctx, holds=views(holds, "order_id", "reason", "status", "decline_code", "failed_attempts"))


@service.write(effects=["hold"], errors=["not_found", "already_closed"], idempotency_key=True)
def close_hold(ctx: Context, order_id: Id) -> Answer:
    """Close an order's hold. Unless it is cancelled, the order goes to the warehouse as it stands."""
    hold = find(ctx, Hold, order_id)
    if hold.status == "closed":
        raise Refused("already_closed", f"The hold on {order_id} is closed already.")

    ctx.effect("hold", update, hold, status="closed")
    return answer(ctx, order_id=order_id, status="closed")


@service.write(effects=["payment"], errors=["not_found", "nothing_owed", "declined"], idempotency_key=True)
def retry_payment(ctx: Context, order_id: Id) -> Answer:
    """Charge the customer's card for an order whose payment failed."""
    order = find_order(ctx, order_id)
    if order.payments or order.status == "cancelled":
        raise Refused("nothing_owed", f"Nothing is owed on order {order_id}.")
    if find(ctx, Hold, order_id).decline_code == "stolen_card":
        raise Refused("declined", "The issuer declined the card: stolen_card.")
    cards = select(PaymentMethod.id).filter_by(customer_id=order.customer_id, kind="card")
    cents = order.total_cents
    payment = Payment(
        id=ctx.new_id("P"), order_id=order_id, method_id=ctx.db.scalar(cards), amount_cents=cents
    )

    ctx.effect("payment", insert, payment)
    return answer(ctx, order_id=order_id, amount_cents=cents, status="captured")
