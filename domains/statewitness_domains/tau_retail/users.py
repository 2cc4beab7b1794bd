"""Who the customer is, and their profile."""

from typing import Any

from sqlalchemy import bindparam, select, update

from statewitness_domains.tau.columns import ADDRESS
from statewitness_domains.tau.records import Address, Name
from statewitness_domains.tau.text import Text
from statewitness_domains.tau_retail.parameters import (
    Address1,
    Address2,
    City,
    Country,
    State,
    UserId,
    Zip,
)
from statewitness_domains.tau_retail.payments import methods_of
from statewitness_domains.tau_retail.records import User, shown
from statewitness_domains.tau_retail.tables import orders, users
from statewitness_sandbox import Context, Refused, Service

service = Service("users")

_BY_EMAIL = select(users.c.id).where(users.c.lower_email == bindparam("email")).order_by(users.c.position)
_BY_ZIP = (
    select(*users.c["id", "first_name", "last_name"])
    .where(users.c.zip == bindparam("zip"))
    .order_by(users.c.position)
)
_USER = select(*users.c["first_name", "last_name", "email", *ADDRESS]).where(users.c.id == bindparam("key"))
_ORDER_IDS = select(orders.c.id).where(orders.c.user_id == bindparam("key")).order_by(orders.c.position)
_UPDATE = update(users).where(users.c.id == bindparam("key"))


@service.read(errors=["user_not_found"], authenticates=True)
def find_user_id_by_email(ctx: Context, email: Text) -> str:
    """Identify a user by e-mail address, and get their user id."""
    for (user_id,) in ctx.sql(_BY_EMAIL, email=email.lower()):
        return str(user_id)
    raise Refused("user_not_found", "No user has this e-mail address.")


@service.read(errors=["user_not_found"], authenticates=True)
def find_user_id_by_name_zip(ctx: Context, first_name: Text, last_name: Text, zip: Zip) -> str:
    """Identify a user by name and zip code, and get their user id. Use it when e-mail does not serve."""
    for user_id, first, last in ctx.sql(_BY_ZIP, zip=zip):
        if (first.lower(), last.lower()) == (first_name.lower(), last_name.lower()):
            return str(user_id)
    raise Refused("user_not_found", "No user has this name and zip code.")


@service.read(errors=["user_not_found"])
def get_user_details(ctx: Context, user_id: UserId) -> Any:
    """Look up a user's name, default address, e-mail address, payment methods and order ids."""
    return shown(_find_user(ctx, user_id))


@service.write(
    effects=["user"],
    errors=["user_not_found"],
    confirm=True,
    phrases=[
        "default address",
        "account address",
        "profile address",
        "your address",
        "user address",
        "默认地址",
    ],
)
def modify_user_address(
    ctx: Context,
    user_id: UserId,
    address1: Address1,
    address2: Address2,
    city: City,
    state: State,
    country: Country,
    zip: Zip,
) -> Any:
    """Replace a user's default address. Orders keep theirs. Get the user's explicit yes first."""
    _find_user(ctx, user_id)
    ctx.effect("user", _move, user_id, Address(address1, address2, city, country, state, zip))
    return shown(_find_user(ctx, user_id))


def _move(ctx: Context, user_id: str, address: Address) -> None:
    ctx.sql(_UPDATE, key=user_id, **vars(address))


def _find_user(ctx: Context, user_id: str) -> User:
    rows = ctx.sql(_USER, key=user_id)
    if not rows:
        raise Refused("user_not_found", "There is no user with this id.")
    first_name, last_name, email, *address = rows[0]
    return User(
        user_id=user_id,
        name=Name(first_name, last_name),
        address=Address(*address),
        email=email,
        payment_methods=methods_of(ctx, user_id),
        orders=[order_id for (order_id,) in ctx.sql(_ORDER_IDS, key=user_id)],
    )
