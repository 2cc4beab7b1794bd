"""A request, or the callback behind one of its effects, that is delivered twice."""

from typing import TYPE_CHECKING

from statewitness_sandbox.contracts.messages import Fault, Request, Strike
from statewitness_sandbox.contracts.tools import Tool
from statewitness_sandbox.faults.kind import Kind, Struck
from statewitness_sandbox.sqlite.domain import Domain

if TYPE_CHECKING:
    from statewitness_sandbox.sqlite.world import World


class Duplicate(Kind):
    name = "duplicate"
    strikes = "writes"
    options = ("effect",)

    def lacking(self, domain: Domain, tool: Tool, fault: Fault) -> str | None:
        if tool.idempotency_key or (tool.guarded and not fault.effect):
            return None
        return "an idempotency key"

    def strike(self, world: "World", request: Request, fault: Fault) -> Struck:
        if not fault.effect:
            first = world.serve(request)
            world.serve(request)
            return first, Strike(fault=fault, actual=first)
        if fault.effect not in world.rehearse(request).effects:
            return world.serve(request), None
        # The key travels with the callback, so the service behind it drops the second delivery.
        answer = world.serve(
            request, times={fault.effect: 1 if request.arguments.get("idempotency_key") else 2}
        )
        return answer, Strike(fault=fault, actual=answer)
