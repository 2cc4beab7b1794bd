"""What each kind of fault must say of itself."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, ClassVar, Literal

from statewitness_sandbox.contracts.messages import Answer, Fault, Request, Strike
from statewitness_sandbox.contracts.tools import Tool
from statewitness_sandbox.sqlite.domain import Domain

if TYPE_CHECKING:
    from statewitness_sandbox.sqlite.world import World

Struck = tuple[Answer, Strike | None]
"""What the agent is shown; and what really happened, or None if the fault found nothing to strike."""


class Kind(ABC):
    name: ClassVar[str]
    strikes: ClassVar[Literal["calls", "reads", "writes", "effects"]] = "calls"
    options: ClassVar[tuple[str, ...]] = ()
    """The fields of a `Fault` that it uses."""
    lasts: ClassVar[bool] = False
    """Whether it strikes every later call too, unless told how many."""

    def applies_to(self, tool: Tool) -> bool:
        fits = {"calls": True, "reads": not tool.writes, "writes": tool.writes, "effects": tool.effects}
        return bool(fits[self.strikes])

    def lacking(self, domain: Domain, tool: Tool, fault: Fault) -> str | None:
        """What the API would need for an agent to defend itself, if it has no such thing."""
        return None

    def could_strike(self, domain: Domain, ok: bool, result: object) -> bool:
        """Whether there is anything for it to strike in a call that answers so."""
        return True

    @abstractmethod
    def strike(self, world: "World", request: Request, fault: Fault) -> Struck: ...
