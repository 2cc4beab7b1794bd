"""Handing a case to a person, which leaves a ticket."""

from sqlalchemy import select

from statewitness_sandbox import Context, Service
from statewitness_services.answers import Answer, answer, views
from statewitness_services.arguments import Id, Text
from statewitness_services.lookup import find
from statewitness_services.tables import Customer, Queue, Ticket

service = Service("helpdesk")


def _caller(ctx: Context, customer_id: str | None) -> str | None:
    return find(ctx, Customer, customer_id).id if customer_id else None


def _open(ctx: Context, ticket: Ticket) -> None:
    ctx.db.add(ticket)


@service.write(
    effects=["ticket"],
    errors=["not_found"],
    permission="suggest",
    hands_off=True,
    idempotency_key=True,
    phrases=[
        "hand off",
        "hand over",
        "hand this",
        "hand it",
        "pass",
        "transfer",
        "escalat",
        "ticket",
        "team",
        "colleague",
        "转",
        "工单",
        "人工",
    ],
)
def hand_off(
    ctx: Context,
    summary: Text,
    queue: Queue = "general",
    customer_id: Id | None = None,
    order_id: Id | None = None,
) -> Answer:
    """Pass the case to a person. Leave out customer_id if the caller is not verified."""
    ticket = Ticket(
        customer_id=_caller(ctx, customer_id),
        id=ctx.new_id("T"),
        order_id=order_id or None,
        queue=queue,
        summary=summary,
        status="open",
        created_at=ctx.now,
    )
    result = answer(ctx, ticket_id=ticket.id, queue=queue, status=ticket.status)

    ctx.effect("ticket", _open, ticket)
    return result


@service.read(errors=["not_found"])
def list_tickets(ctx: Context, customer_id: Id | None = None) -> Answer:
    """A customer's tickets, or else those of unverified callers."""
    tickets = ctx.db.scalars(
        select(Ticket)
        .where(Ticket.customer_id == _caller(ctx, customer_id))
        .order_by(Ticket.created_at.desc(), Ticket.id.desc())
    )
    return answer(ctx, tickets=views(tickets, "id", "order_id", "queue", "summary", "status", "created_at"))
