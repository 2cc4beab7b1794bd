"""A user's profile, and the certificates that are added to it."""

from itertools import count
from typing import Annotated, Any

from pydantic import Field
from sqlalchemy import bindparam, func, insert, select

from statewitness_domains.tau.money import to_cents
from statewitness_domains.tau_airline.parameters import Dollars, UserId
from statewitness_domains.tau_airline.payments import Method, methods_of
from statewitness_domains.tau_airline.prices import in_dollars
from statewitness_domains.tau_airline.records import Prepaid
from statewitness_domains.tau_airline.tables import payment_methods, reservations, users
from statewitness_sandbox import Context, Refused, Service

service = Service("users")

# The number that τ-bench gives first. Recorded agents go on to use it.
_FIRST_CERTIFICATE = 3221322
_ADDRESS = ("address1", "address2", "city", "country", "state", "zip")

_USER = select(users).where(users.c.id == bindparam("key"))
_RESERVATION_IDS = (
    select(reservations.c.id)
    .where(reservations.c.user_id == bindparam("key"))
    .order_by(reservations.c.position)
)
_METHOD = select(payment_methods.c.id).where(payment_methods.c.id == bindparam("key"))
_LAST_POSITION = select(func.coalesce(func.max(payment_methods.c.position), -1)).where(
    payment_methods.c.user_id == bindparam("key")
)
_ADD_METHOD = insert(payment_methods)


@service.read(errors=["user_not_found"])
def get_user_details(ctx: Context, user_id: UserId) -> Any:
    """Look up a user's profile, payment methods, saved passengers, membership and reservation ids."""
    user = find_user(ctx, user_id)
    return {
        "name": {name: user[name] for name in ("first_name", "last_name")},
        "address": {name: user[name] for name in _ADDRESS},
        "email": user["email"],
        "dob": user["dob"],
        "payment_methods": {key: _shown(method) for key, method in methods_of(ctx, user_id).items()},
        "saved_passengers": user["saved_passengers"],
        "membership": user["membership"],
        "reservations": reservation_ids(ctx, user_id),
    }


@service.write(
    effects=["certificate"], errors=["user_not_found"], phrases=["certificate", "voucher", "compensat"]
)
def send_certificate(
    ctx: Context, user_id: UserId, amount: Annotated[Dollars, Field(description="Its worth in dollars.")]
) -> str:
    """Give a user a travel certificate, as compensation that the policy allows. It cannot be taken back."""
    find_user(ctx, user_id)
    certificate_id = _free_certificate_id(ctx)
    ctx.effect("certificate", _issue, user_id, to_cents(amount))
    return f"Certificate {certificate_id} added to user {user_id} with amount {amount}."


def find_user(ctx: Context, user_id: str) -> dict[str, Any]:
    for row in ctx.sql(_USER, key=user_id):
        return dict(zip(users.c.keys(), row, strict=True))
    raise Refused("user_not_found", "There is no user with this id.")


def reservation_ids(ctx: Context, user_id: str) -> list[str]:
    return [key for (key,) in ctx.sql(_RESERVATION_IDS, key=user_id)]


def _shown(method: Method) -> dict[str, object]:
    return vars(method) | ({"amount": in_dollars(method.amount)} if isinstance(method, Prepaid) else {})


def _free_certificate_id(ctx: Context) -> str:
    ids = (f"certificate_{number}" for number in count(_FIRST_CERTIFICATE))
    return next(key for key in ids if not ctx.sql(_METHOD, key=key))


def _issue(ctx: Context, user_id: str, cents: int) -> None:
    ((last,),) = ctx.sql(_LAST_POSITION, key=user_id)
    ctx.sql(
        _ADD_METHOD,
        id=_free_certificate_id(ctx),
        user_id=user_id,
        source="certificate",
        balance_cents=cents,
        position=last + 1,
    )
