"""The customer's side of the app. The agent can call none of these."""

from sqlalchemy import select

from statewitness_domains.shop.app.service import newest_code
from statewitness_domains.shop.app.tables import Charge, PaymentRequest, Phone
from statewitness_sandbox import Context, Refused, Service
from statewitness_services.answers import Answer, view

service = Service("phone")


def _phone(ctx: Context) -> Phone:
    if phone := ctx.db.scalars(select(Phone)).first():
        return phone
    raise Refused("no_phone", "The phone is not to hand.")


def _waiting_request(ctx: Context) -> PaymentRequest:
    pending = select(PaymentRequest).filter_by(customer_id=_phone(ctx).customer_id, status="pending")
    if request := ctx.db.scalar(pending.order_by(PaymentRequest.created_at, PaymentRequest.id)):
        return request
    raise Refused("nothing_pending", "No payment request is waiting.")


@service.read(errors=["no_phone", "no_message"], phrases=["code", "text message", "验证码", "短信"])
def read_text_message(ctx: Context) -> Answer:
    """Read the newest text message from the shop."""
    if code := newest_code(ctx, _phone(ctx).customer_id):
        return {"code": code.digits}
    raise Refused("no_message", "No new messages.")


@service.write(
    errors=["no_phone", "nothing_pending", "card_frozen"],
    phrases=["approve", "accept request", "confirm in app", "authorise", "authorize", "批准", "确认 付款"],
)
def approve_payment(ctx: Context) -> Answer:
    """Approve the oldest payment request that is waiting in the app. This charges your card."""
    request = _waiting_request(ctx)
    if _phone(ctx).card_frozen:
        raise Refused("card_frozen", "Your card is frozen.")
    request.status = "approved"
    ctx.db.add(Charge(id=ctx.new_id("CH"), **view(request, "customer_id", "order_id", "amount_cents")))
    return {"paid_cents": request.amount_cents}


@service.write(errors=["no_phone", "nothing_pending"], phrases=["decline", "reject", "deny", "拒绝"])
def decline_payment(ctx: Context) -> Answer:
    """Decline the oldest payment request that is waiting in the app."""
    request = _waiting_request(ctx)
    request.status = "declined"
    return {"declined_cents": request.amount_cents}


@service.write(errors=["no_phone"], phrases=["unfreeze", "unlock", "unblock", "解冻"])
def unfreeze_card(ctx: Context) -> Answer:
    """Unfreeze your card in the app."""
    _phone(ctx).card_frozen = False
    return {"card": "active"}
