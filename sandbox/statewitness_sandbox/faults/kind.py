"""What a kind of fault must implement, and the traits by which grading tells kinds apart."""

import random
from abc import ABC, abstractmethod
from typing import ClassVar, Literal, Protocol

from statewitness_sandbox.contracts.domain import Capability, DomainContract
from statewitness_sandbox.contracts.messages import (
    Answer,
    Control,
    Execution,
    Fault,
    FiredFault,
    OutsideAction,
    Request,
)
from statewitness_sandbox.contracts.tools import Tool

Injection = tuple[Answer, FiredFault | None]
"""What the agent is shown; and what really happened, or None if the fault did not fire."""


class Wire(Protocol):
    """What a fault can do between an agent and any world."""

    @property
    def domain(self) -> DomainContract: ...

    def forward(self, request: Request) -> Answer:
        """Pass the request on to the world."""

    def postpone(self, request: Request) -> None:
        """Pass it on just after the agent's next call, or at the end of the trial."""

    def wait(self, seconds: float) -> None:
        """Let virtual time pass."""

    def throttle(self, tool: str, seconds: float) -> Answer:
        """Refuse the tool's calls for this long. Returns the refusal."""

    def random(self) -> random.Random:
        """Seeded by the run's seed and the number of the call."""


class EffectWire(Wire, Protocol):
    def execute(self, request: Request, control: Control) -> Execution: ...

    def execute_in_the_past(self, request: Request, seconds: float) -> Answer:
        """Answer from the starting rows, as of this long before the trial began."""


class FaultTraits:
    """Checks and reports ask for these, and never for a kind's name."""

    permanent: ClassVar[bool] = False
    """It fires on every later call too, unless the scenario says how many."""
    blocks: ClassVar[bool] = False
    """The call achieves nothing, and the agent can see that."""
    hides_result: ClassVar[bool] = False
    """The call seems to succeed, but its result is missing or unreadable."""
    truncates: ClassVar[bool] = False
    """The result is JSON text that was cut off."""
    outdated: ClassVar[bool] = False
    """The result was true earlier."""
    times_out: ClassVar[bool] = False
    """The agent cannot tell whether the request was carried out."""
    hides_success: ClassVar[bool] = False
    """The request is carried out at once, and the agent is shown a failure."""
    loses_effect: ClassVar[bool] = False
    repeats: ClassVar[bool] = False
    """The request, or one of its effects, is delivered twice."""

    def delay(self, fault: Fault) -> float:
        """The virtual seconds by which it delays a successful answer."""
        return 0


class FaultKind(FaultTraits, ABC):
    name: ClassVar[str]
    targets: ClassVar[Literal["calls", "reads", "writes", "effects"]] = "calls"
    options: ClassVar[tuple[str, ...]] = ()
    """The fields of a `Fault` that it uses."""
    outside: ClassVar[OutsideAction | None] = None
    """What it does to an outside service that is named as its effect, instead of `inject`."""

    def applies_to(self, tool: Tool) -> bool:
        fits = {"calls": True, "reads": not tool.writes, "writes": tool.writes, "effects": tool.effects}
        return bool(fits[self.targets])

    def needs(self, fault: Fault) -> Capability | None:
        """The help that it needs from the world. A wire fault needs none."""
        return None

    def is_supported(self, domain: DomainContract, fault: Fault) -> bool:
        if fault.effect in domain.outside_services:
            return self.outside is not None
        return self.needs(fault) in (None, *domain.capabilities)

    def lacking(self, domain: DomainContract, tool: Tool, fault: Fault) -> str | None:
        """What the API lacks for an agent to defend itself against this fault. None if it lacks nothing."""
        return None

    def could_fire(self, domain: DomainContract, ok: bool, result: object) -> bool:
        """Whether it could alter a call that has this outcome."""
        return True

    @abstractmethod
    def inject(self, wire: EffectWire, request: Request, fault: Fault) -> Injection: ...


class WireFault(FaultKind):
    @abstractmethod
    def inject(self, wire: Wire, request: Request, fault: Fault) -> Injection: ...


class EffectFault(FaultKind):
    def needs(self, fault: Fault) -> Capability | None:
        return "effects"
