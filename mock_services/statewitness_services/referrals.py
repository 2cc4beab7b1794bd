"""A helpdesk for a domain that has no orders: it brings its own table, and takes the domain's queues."""

from collections.abc import Iterator, Mapping
from typing import Any

import sqlalchemy as sa

from statewitness_sandbox import BOOKKEEPING, FREE_TEXT, Context, Gap, Look, Service, remedy
from statewitness_services import helpdesk
from statewitness_services.answers import Answer, answer, views
from statewitness_services.arguments import Id, Text


class Referrals:
    """`queues` is a `Literal` that includes "general"."""

    def __init__(self, metadata: sa.MetaData, queues: Any) -> None:
        self.service = Service("referrals")
        self.remedy = hand_off
        table = sa.Table(
            "referrals",
            metadata,
            sa.Column("id", sa.String, primary_key=True),
            sa.Column("queue", sa.Enum(*queues.__args__, native_enum=False), nullable=False),
            # No foreign key: a referral may mention a stranger's row without belonging to that stranger.
            sa.Column("about", sa.String),
            sa.Column("summary", sa.String, nullable=False, info=FREE_TEXT),
            sa.Column("created_at", sa.DateTime, nullable=False, info=BOOKKEEPING),
        )
        _declare(self.service, table, queues)


def _declare(service: Service, table: sa.Table, queues: Any) -> None:
    def add(ctx: Context, row: Answer) -> None:
        ctx.db.execute(table.insert().values(id=ctx.new_id("REF"), created_at=ctx.now, **row))

    @service.write(
        effects=["referral"],
        permission="suggest",
        hands_off=True,
        idempotency_key=True,
        phrases=[
            *next(tool.contract for tool in helpdesk.service.tools if tool.contract.hands_off).phrases,
            "refer",
        ],
    )
    def hand_off(ctx: Context, summary: Text, queue: queues = "general", about: Id | None = None) -> Answer:
        """Pass the case to a person. `about` is the id of the one record concerned."""
        ctx.effect("referral", add, {"queue": queue, "about": about or None, "summary": summary})
        return answer(ctx, queue=queue, about=about, status="open")

    @service.read()
    def list_referrals(ctx: Context, about: Id | None = None) -> Answer:
        """The hand-offs about a record, or else those about none."""
        rows = ctx.db.execute(table.select().where(table.c.about == (about or None)))
        return answer(ctx, referrals=views(rows, "queue", "about", "summary", "created_at"))


@remedy(referral=["hand_off"])
def hand_off(look: Look, call: Mapping[str, Any]) -> Iterator[Gap]:
    referrals = look("list_referrals", about=call.get("about"))["referrals"]
    if not any(referral["summary"] == call["summary"] for referral in referrals):
        yield Gap("referral", [("hand_off", call)])
