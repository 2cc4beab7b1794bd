"""Who looks after each customer, and the calls that they are to make."""

from datetime import date

from sqlalchemy import or_, select

from statewitness_domains.operations.services.effects import insert
from statewitness_domains.operations.tables import Account, Employee, FollowUp
from statewitness_sandbox import Context, Service
from statewitness_services.answers import Answer, answer, view, views
from statewitness_services.arguments import Id, Line, Text
from statewitness_services.lookup import find, find_order
from statewitness_services.tables import Customer, Order

service = Service("crm")

MOST_FOUND = 10


@service.read()
def find_customers(ctx: Context, query: Line) -> Answer:
    """Find customers by part of a name or an e-mail address."""
    fits = or_(*(column.icontains(query, autoescape=True) for column in (Customer.name, Customer.email)))
    found = ctx.db.scalars(select(Customer).where(fits).order_by(Customer.id)).all()
    return answer(ctx, customers=views(found[:MOST_FOUND], "id", "name", "email", "city"), matches=len(found))


@service.read(errors=["not_found"])
def get_account(ctx: Context, customer_id: Id) -> Answer:
    """A customer's CRM record: tier, owner, wishes about contact, and follow-ups."""
    account = find(ctx, Account, customer_id)
    orders = select(Order.id).filter_by(customer_id=customer_id)
    follow_ups = ctx.db.scalars(
        select(FollowUp).where(FollowUp.order_id.in_(orders)).order_by(FollowUp.created_at)
    )
    return answer(
        ctx,
        **view(account, "customer_id", "tier", "owner_id", "do_not_contact"),
        follow_ups=views(follow_ups, "id", "order_id", "employee_id", "due", "note"),
    )


@service.read(errors=["not_found"])
def get_employee(ctx: Context, employee_id: Id) -> Answer:
    """An employee and their deputy. One who is away has back_on, their first day back."""
    return answer(ctx, **view(find(ctx, Employee, employee_id), "id", "name", "back_on", "deputy_id"))


@service.write(effects=["follow_up"], errors=["not_found"], idempotency_key=True)
def create_follow_up(ctx: Context, order_id: Id, employee_id: Id, due: date, note: Text = "") -> Answer:
    """Book a call to the customer about an order."""
    follow_up = FollowUp(
        order_id=find_order(ctx, order_id).id,
        employee_id=find(ctx, Employee, employee_id).id,
        id=ctx.new_id("FU"),
        due=due,
        note=note,
        created_at=ctx.now,
    )
    result = answer(ctx, follow_up_id=follow_up.id, order_id=order_id, employee_id=employee_id, due=due)

    ctx.effect("follow_up", insert, follow_up)
    return result
