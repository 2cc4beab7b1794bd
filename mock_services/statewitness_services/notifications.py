"""E-mail to customers."""

from statewitness_sandbox import Context, Refused, Service
from statewitness_services import notices
from statewitness_services.answers import Answer, answer, listed, listing, view
from statewitness_services.arguments import Id
from statewitness_services.lookup import find
from statewitness_services.notices import Notice
from statewitness_services.tables import ADDRESS, Customer, Notification, Order, Template

service = Service("notifications")

_SENT = listing(
    Notification, "order_id", "template", "recipient", "body", "sent_at", by="customer_id"
).order_by(Notification.sent_at.desc(), Notification.id.desc())


def send(ctx: Context, customer_id: str, notice: Notice, recipient: str | None = None) -> None:
    ctx.db.add(
        Notification(
            id=ctx.new_id("N"),
            customer_id=customer_id,
            order_id=notice.order_id,
            recipient=recipient or ctx.db.get_one(Customer, customer_id).email,
            template=notice.template,
            body=notice.body,
            sent_at=ctx.now,
        )
    )


@service.read(errors=["not_found"])
def list_notifications(ctx: Context, customer_id: Id) -> Answer:
    """E-mails sent to a customer, newest first."""
    if not (sent := listed(ctx, _SENT, customer_id)):
        find(ctx, Customer, customer_id)
    return answer(ctx, notifications=sent)


@service.write(
    effects=["notify"],
    errors=["not_found", "nothing_to_send", "invalid_recipient"],
    idempotency_key=True,
    phrases=["send", "发"],
)
def send_notification(
    ctx: Context, customer_id: Id, template: Template, order_id: Id | None = None, recipient: Id | None = None
) -> Answer:
    """Resend the e-mail about the latest such event. The recipient defaults to the address on file."""
    customer = find(ctx, Customer, customer_id)
    recipient = recipient or customer.email
    if "@" not in recipient:
        raise Refused("invalid_recipient", f"{recipient!r} is not an e-mail address.")
    if order_id:
        notice = _latest(find(ctx, Order, order_id), template)
    elif template == "address_changed":
        notice = notices.address_changed(None, view(customer, *ADDRESS))
    else:
        raise Refused("nothing_to_send", f"The template {template} needs an order_id.")

    ctx.effect("notify", send, customer.id, notice, recipient)
    return answer(ctx, recipient=recipient, **view(notice, "order_id", "template", "body"))


def _latest(order: Order, template: Template) -> Notice:
    match template:
        case "address_changed":
            return notices.address_changed(order.id, view(order, *ADDRESS))
        case "order_cancelled" if order.status == "cancelled":
            return notices.order_cancelled(order.id, order.cancellation_cents)
        case "refund_issued" if order.refunds:
            # One refund to several payments is several rows, made at one moment.
            moment = order.refunds[-1].created_at
            cents = sum(refund.amount_cents for refund in order.refunds if refund.created_at == moment)
            return notices.refund_issued(order.id, cents)
        case "return_requested" | "exchange_requested":
            kind = "return" if template == "return_requested" else "exchange"
            if requests := [request for request in order.returns if request.kind == kind]:
                last = requests[-1]
                return notices.return_requested(order.id, last.sku, last.quantity, last.new_sku)
        case "return_cancelled":
            if requests := [request for request in order.returns if request.status == "cancelled"]:
                last = max(requests, key=lambda request: request.closed_at or request.created_at)
                return notices.return_cancelled(order.id, last.sku, last.quantity)
    raise Refused("nothing_to_send", f"Nothing has happened to order {order.id} that {template} reports.")
