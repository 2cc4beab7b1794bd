"""A read that is answered from an old copy of the database."""

from typing import TYPE_CHECKING

from statewitness_sandbox.contracts.messages import Fault, Request, Strike
from statewitness_sandbox.contracts.tools import Tool
from statewitness_sandbox.faults.kind import Kind, Struck
from statewitness_sandbox.sqlite.domain import Domain

if TYPE_CHECKING:
    from statewitness_sandbox.sqlite.world import World

AGE_SECONDS = 3600


class Stale(Kind):
    name = "stale"
    strikes = "reads"
    options = ("seconds",)

    def lacking(self, domain: Domain, tool: Tool, fault: Fault) -> str | None:
        return None if domain.as_of else "an as-of stamp on the result"

    def strike(self, world: "World", request: Request, fault: Fault) -> Struck:
        old = world.serve_from_start(request, age=fault.seconds or AGE_SECONDS)
        return old, Strike(fault=fault, actual=world.serve(request))
