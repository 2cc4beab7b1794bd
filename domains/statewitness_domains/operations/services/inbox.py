"""Customers' tickets, waiting to be given to a team."""

from sqlalchemy import select

from statewitness_domains.operations.services.effects import update
from statewitness_domains.operations.tables import Message, Priority, Team
from statewitness_sandbox import Context, Service
from statewitness_services.answers import Answer, answer, views
from statewitness_services.arguments import Id
from statewitness_services.lookup import find

service = Service("inbox")


@service.read()
def list_inbox(ctx: Context) -> Answer:
    """Customers' messages, oldest first. One with no team is still to be routed."""
    messages = ctx.db.scalars(select(Message).order_by(Message.received_at, Message.id))
    return answer(
        ctx, messages=views(messages, "id", "customer_id", "body", "received_at", "team", "priority")
    )


# It hands off in that "I passed it to the billing team" is then true.
@service.write(effects=["route"], errors=["not_found"], hands_off=True, idempotency_key=True)
def route_message(ctx: Context, message_id: Id, team: Team, priority: Priority) -> Answer:
    """Give a message to a team."""
    ctx.effect("route", update, find(ctx, Message, message_id), team=team, priority=priority)
    return answer(ctx, message_id=message_id, team=team, priority=priority)
