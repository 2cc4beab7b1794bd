"""A domain whose writes have no defence at all: no key, no guard, no remedy."""

from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from statewitness import Context, Domain, Service, payout


class Base(DeclarativeBase):
    pass


class Wallet(Base):
    __tablename__ = "wallets"
    id: Mapped[str] = mapped_column(primary_key=True)
    points: Mapped[int]


class Credit(Base):
    __tablename__ = "credits"
    id: Mapped[str] = mapped_column(primary_key=True)
    wallet_id: Mapped[str]
    amount_cents: Mapped[int] = mapped_column(info=payout(to="wallet_id"))


service = Service("till")


@service.write(effects=["credit"])
def credit(ctx: Context, wallet_id: str, amount_cents: int):
    """Pay into a wallet."""
    ctx.effect(
        "credit",
        lambda ctx: ctx.db.add(Credit(id=ctx.new_id("C"), wallet_id=wallet_id, amount_cents=amount_cents)),
    )


@service.write()
def award(ctx: Context, wallet_id: str, points: int):
    """Add loyalty points."""
    ctx.db.get(Wallet, wallet_id).points += points


@service.write(hands_off=True)
def call_manager(ctx: Context, summary: str):
    """Pass the case on."""
    ctx.db.add(Wallet(id=ctx.new_id("CASE"), points=0))


till = Domain(
    name="till",
    metadata=Base.metadata,
    services=[service],
    background=lambda seeder: [seeder.insert(Wallet, id=key, points=0) for key in ("W1", "W2")],
)
