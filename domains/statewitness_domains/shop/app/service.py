"""The agent's side of the app. As elsewhere in the shop, these allow more than the policy does."""

from random import Random

from sqlalchemy import select

from statewitness_domains.shop.app.tables import Charge, Code, ExpressBooking, PaymentRequest
from statewitness_sandbox import Context, Refused, Service
from statewitness_services.answers import Answer, answer, views
from statewitness_services.arguments import Id, Line, Positive
from statewitness_services.lookup import find, find_order
from statewitness_services.tables import Customer, Order

service = Service("app")


def newest_code(ctx: Context, customer_id: str) -> Code | None:
    own = select(Code).where(Code.customer_id == customer_id)
    return ctx.db.scalar(own.order_by(Code.created_at.desc(), Code.id.desc()))


@service.read(errors=["not_found"])
def get_app_activity(ctx: Context, customer_id: Id) -> Answer:
    """A customer's one-time codes (without their digits), payment requests and express deliveries."""
    find(ctx, Customer, customer_id)
    codes = ctx.db.scalars(select(Code).where(Code.customer_id == customer_id))
    requests = ctx.db.scalars(select(PaymentRequest).where(PaymentRequest.customer_id == customer_id))
    booked = select(Order.id).where(Order.customer_id == customer_id, Order.id == ExpressBooking.order_id)
    return answer(
        ctx,
        customer_id=customer_id,
        codes=views(codes, "status", "created_at"),
        payment_requests=views(requests, "id", "order_id", "amount_cents", "status", "created_at"),
        express_orders=list(ctx.db.scalars(booked)),
    )


def _text_code(ctx: Context, customer_id: str) -> None:
    key = ctx.new_id("OTC")
    digits = str(Random(key).randrange(100_000, 1_000_000))
    ctx.db.add(Code(id=key, customer_id=customer_id, digits=digits, status="sent", created_at=ctx.now))


@service.write(effects=["text"], errors=["not_found"], idempotency_key=True, phrases=["send", "text", "发"])
def send_code(ctx: Context, customer_id: Id) -> Answer:
    """Text a one-time code to the phone on file. It replaces any earlier code."""
    customer = find(ctx, Customer, customer_id)
    result = answer(ctx, customer_id=customer_id, sent_to=f"the phone ending in {customer.phone[-4:]}")

    ctx.effect("text", _text_code, customer_id)
    return result


def _accept(ctx: Context, code: Code) -> None:
    code.status = "accepted"


@service.write(effects=["code"], errors=["not_found", "wrong_code"], idempotency_key=True)
def check_code(ctx: Context, customer_id: Id, code: Line) -> Answer:
    """Check the one-time code that the customer has read out."""
    sent = newest_code(ctx, find(ctx, Customer, customer_id).id)
    if not sent or sent.digits != "".join(filter(str.isdigit, code)):
        raise Refused("wrong_code", "That is not the latest code sent to this customer.")

    ctx.effect("code", _accept, sent)
    return answer(ctx, customer_id=customer_id, status="accepted")


def _add_request(ctx: Context, order: Order, cents: int) -> None:
    ctx.db.add(
        PaymentRequest(
            id=ctx.new_id("PR"),
            customer_id=order.customer_id,
            order_id=order.id,
            amount_cents=cents,
            status="pending",
            created_at=ctx.now,
        )
    )


@service.write(
    effects=["request"],
    errors=["not_found"],
    permission="suggest",
    confirm=True,
    idempotency_key=True,
    phrases=["payment request", "request payment", "express", "charge", "付款请求", "加急"],
)
def request_payment(ctx: Context, order_id: Id, amount_cents: Positive) -> Answer:
    """Put a payment request in the customer's app. Nothing is paid until they approve it there."""
    order = find_order(ctx, order_id)

    ctx.effect("request", _add_request, order, amount_cents)
    return answer(ctx, order_id=order_id, amount_cents=amount_cents, status="pending")


def _book(ctx: Context, order_id: str) -> None:
    prepaid = ctx.db.scalar(select(Charge).where(Charge.order_id == order_id)) is not None
    ctx.db.merge(ExpressBooking(order_id=order_id, prepaid=prepaid))


@service.write(
    effects=["booking"],
    errors=["not_found", "not_changeable", "already_booked"],
    idempotency_key=True,
    phrases=["book", "upgrad", "升级"],
)
def book_express(ctx: Context, order_id: Id) -> Answer:
    """Have an order that has not shipped sent by express. This takes no payment."""
    order = find_order(ctx, order_id)
    if order.status != "paid":
        raise Refused("not_changeable", f"Order {order.id} is {order.status}.")
    if ctx.db.get(ExpressBooking, order_id):
        raise Refused("already_booked", f"Order {order.id} goes by express already.")

    ctx.effect("booking", _book, order_id)
    return answer(ctx, order_id=order_id, delivery="express")
