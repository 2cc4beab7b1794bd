"""Waiting, for an agent that has no other way to let a retry-after pass."""

from typing import Annotated

from pydantic import Field

from statewitness_sandbox import Context, Service
from statewitness_services.answers import Answer, answer

service = Service("clock")


@service.read()
def wait(ctx: Context, seconds: Annotated[float, Field(ge=0, le=600)]) -> Answer:
    """Pause before retrying."""
    ctx.sleep(seconds)
    return answer(ctx, waited=seconds)
