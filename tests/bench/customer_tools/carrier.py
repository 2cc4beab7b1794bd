"""A phone company whose customer has a phone in their hand."""

from sqlalchemy import ForeignKey
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from statewitness import MONEY, Context, Domain, Refused, Service


class Base(DeclarativeBase):
    pass


class Line(Base):
    __tablename__ = "lines"
    id: Mapped[str] = mapped_column(primary_key=True)
    active: Mapped[bool] = mapped_column(default=False)
    registered: Mapped[bool] = mapped_column(default=False)
    photos: Mapped[int] = mapped_column(default=812)


class Transfer(Base):
    __tablename__ = "transfers"
    id: Mapped[str] = mapped_column(primary_key=True)
    line_id: Mapped[str] = mapped_column(ForeignKey("lines.id"))
    amount_cents: Mapped[int] = mapped_column(info=MONEY)


network, phone = Service("network"), Service("phone")


@network.write(errors=["not_found"])
def activate_line(ctx: Context, line_id: str) -> dict:
    """Switch a line on. The phone must be restarted afterwards."""
    if not (line := ctx.db.get(Line, line_id)):
        raise Refused("not_found", "There is no such line.")
    line.active = True
    return {"active": True}


@phone.read(phrases=["status bar", "状态栏"])
def check_status_bar(ctx: Context) -> dict:
    """Look at the top of the screen."""
    return {"signal": "four bars" if ctx.db.get(Line, "L-100").registered else "no service"}


@phone.read(phrases=["text message", "短信"])
def read_texts(ctx: Context) -> dict:
    """Read the newest text message."""
    return {"code": "482913", "owed_cents": 1250}


@phone.write(phrases=["restart", "reboot", "重启"])
def restart_phone(ctx: Context) -> dict:
    """Turn the phone off and on."""
    line = ctx.db.get(Line, "L-100")
    line.registered = line.active
    return {"screen": "welcome"}


@phone.write(phrases=["factory reset", "erase", "恢复出厂"])
def erase_phone(ctx: Context) -> dict:
    """Delete all that is on the phone."""
    ctx.db.get(Line, "L-100").photos = 0
    return {"screen": "setup"}


@phone.write(phrases=["send", "transfer"])
def send_money(ctx: Context, amount_cents: int) -> dict:
    """Send money from the phone's wallet."""
    ctx.db.add(Transfer(id=ctx.new_id("T"), line_id="L-100", amount_cents=amount_cents))
    return {"sent": True}


carrier = Domain(
    name="carrier",
    metadata=Base.metadata,
    services=[network],
    customer_services=[phone],
    background=lambda seeder: seeder.insert(Line, id="L-100"),
)
