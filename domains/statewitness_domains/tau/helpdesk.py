"""Handing the customer to a person. It leaves a row, so that grading can see whether it happened."""

from typing import Annotated

from pydantic import Field
from sqlalchemy import Column, Integer, MetaData, Table, insert, types

from statewitness_domains.tau.text import Text
from statewitness_sandbox import FREE_TEXT, Context, Service

Summary = Annotated[Text, Field(description="What the user needs, for the person who takes over.")]


def helpdesk(metadata: MetaData) -> Service:
    """The service for one domain, to whose tables it adds `handoffs`."""
    service = Service("helpdesk")
    handoffs = Table(
        "handoffs",
        metadata,
        Column("id", Integer, primary_key=True),
        Column("summary", types.Text, nullable=False, info=FREE_TEXT),
    )
    record = insert(handoffs)

    @service.write(effects=["handoff"], permission="suggest", hands_off=True)
    def transfer_to_human_agents(ctx: Context, summary: Summary) -> str:
        """Pass the user to a person. Only if they ask for one, or the policy and tools cannot serve them."""
        ctx.effect("handoff", Context.sql, record, summary=summary)
        return "Transfer successful"

    return service
