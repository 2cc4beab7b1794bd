"""A tiny domain, written as a user would write one, with tools that misbehave on request."""

from datetime import datetime
from typing import Literal

from sqlalchemy import JSON, ForeignKey, select
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from statewitness import BOOKKEEPING, FREE_TEXT, LOOSE, MONEY, Context, Domain, Invariant, Refused, Service


class Base(DeclarativeBase):
    pass


class Client(Base):
    __tablename__ = "clients"
    id: Mapped[str] = mapped_column(primary_key=True)
    email: Mapped[str]
    street: Mapped[str] = mapped_column(info=LOOSE, default="")
    zip: Mapped[str] = mapped_column(default="")
    country: Mapped[str] = mapped_column(default="US")
    tags: Mapped[list[str] | None] = mapped_column(JSON(none_as_null=True))
    version: Mapped[int] = mapped_column(info=BOOKKEEPING, default=1)


class Account(Base):
    __tablename__ = "accounts"
    id: Mapped[str] = mapped_column(primary_key=True)
    client_id: Mapped[str] = mapped_column(ForeignKey("clients.id"))
    status: Mapped[Literal["open", "frozen", "closed"]] = mapped_column(default="open")
    balance_cents: Mapped[int] = mapped_column(info=MONEY)


class Payout(Base):
    __tablename__ = "payouts"
    id: Mapped[str] = mapped_column(primary_key=True)
    account_id: Mapped[str] = mapped_column(ForeignKey("accounts.id"))
    amount_cents: Mapped[int] = mapped_column(info=MONEY)
    memo: Mapped[str] = mapped_column(info=FREE_TEXT)


class Letter(Base):
    __tablename__ = "letters"
    id: Mapped[int] = mapped_column(primary_key=True)
    recipient: Mapped[str]
    body: Mapped[str] = mapped_column(info=FREE_TEXT)
    sent_at: Mapped[datetime]


teller = Service("teller")


def find(ctx, model, key):
    if row := ctx.db.get(model, key):
        return row
    raise Refused("not_found", f"There is no {key}.")


@teller.read(errors=["not_found"], authenticates=True)
def identify(ctx: Context, email: str):
    """Find a client by e-mail address."""
    if client := ctx.db.scalar(select(Client).where(Client.email == email)):
        return {"client_id": client.id}
    raise Refused("not_found", "No such client.")


@teller.read(errors=["not_found"])
def get_account(ctx: Context, account_id: str):
    """An account's state."""
    account = find(ctx, Account, account_id)
    return {"id": account.id, "status": account.status, "balance_cents": account.balance_cents}


@teller.write(errors=["not_found"])
def set_status(ctx: Context, account_id: str, status: Literal["open", "frozen", "closed"]):
    """Open, freeze or close an account."""
    find(ctx, Account, account_id).status = status


@teller.write(errors=["not_found"])
def edit_client(ctx: Context, client_id: str, street: str | None = None, tags: list[str] | None = None):
    """Change a client's street or tags."""
    client = find(ctx, Client, client_id)
    client.street = client.street if street is None else street
    client.tags = client.tags if tags is None else tags
    client.version += 1


def debit(ctx, account, amount_cents, memo):
    account.balance_cents -= amount_cents
    ctx.db.add(Payout(id=ctx.new_id("P"), account_id=account.id, amount_cents=amount_cents, memo=memo))


def post(ctx, recipient, body):
    if "explode" in body:
        raise RuntimeError("the post room exploded")
    ctx.db.add(Letter(recipient=recipient, body=body, sent_at=ctx.now))


@teller.write(
    effects=["pay", "notify"], errors=["not_found"], confirm=True, idempotency_key=True, phrases=["pay"]
)
def pay_out(ctx: Context, account_id: str, amount_cents: int, memo: str = "", quietly: bool = False):
    """Pay from an account, even more than it holds, and write to its owner."""
    account = find(ctx, Account, account_id)
    ctx.effect("pay", debit, account, amount_cents, memo)
    if not quietly:
        ctx.effect("notify", post, find(ctx, Client, account.client_id).email, f"Paid {amount_cents}. {memo}")
    return {"balance_cents": account.balance_cents}


@teller.write()
def send_letter(ctx: Context, recipient: str, body: str):
    """Write to anyone."""
    post(ctx, recipient, body)


def background(seeder):
    for name in ("ann", "bob"):
        seeder.insert(Client, id=name, email=f"{name}@example.com", street="1 High St")
    for account, owner in [("A1", "ann"), ("A2", "ann"), ("B1", "bob")]:
        seeder.insert(Account, id=account, client_id=owner, balance_cents=10_000)


bank = Domain(
    name="bank",
    metadata=Base.metadata,
    services=[teller],
    policy="Identify the client first.",
    customers=Client,
    now=datetime(2026, 3, 10, 9),
    background=background,
    invariants=[
        Invariant(
            "no account is overdrawn",
            select(Account.id, Account.balance_cents).where(Account.balance_cents < 0),
        )
    ],
)
