"""The tool in which τ-bench's agents think aloud."""

from typing import Annotated

from pydantic import Field

from statewitness_domains.tau.text import Text
from statewitness_sandbox import Context, Service

service = Service("notes")


@service.read()
def think(ctx: Context, thought: Annotated[Text, Field(description="Your reasoning.")]) -> str:
    """Reason something through. The user does not see it, and it neither fetches nor changes anything."""
    return ""
