"""Handing the customer to a person. It leaves a row, so that grading can see whether it happened."""

from typing import Annotated

from pydantic import Field
from sqlalchemy import insert

from statewitness_domains.tau_retail.parameters import Text
from statewitness_domains.tau_retail.statements import run
from statewitness_domains.tau_retail.tables import handoffs
from statewitness_sandbox import Context, Service

service = Service("helpdesk")

Summary = Annotated[Text, Field(description="What the user needs, for the person who takes over.")]

_RECORD = insert(handoffs)


@service.write(effects=["handoff"], permission="suggest", hands_off=True)
def transfer_to_human_agents(ctx: Context, summary: Summary) -> str:
    """Pass the user to a person. Only when they ask for one, or the policy and tools cannot serve them."""
    ctx.effect("handoff", run, _RECORD, summary=summary)
    return "Transfer successful"
