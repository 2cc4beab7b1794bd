"""Rules for when faults fire and events happen. They come from a scenario, `--fault` or the sweep."""

import re
from dataclasses import dataclass
from typing import Any

from statewitness.scenario.calls import CallPattern
from statewitness_sandbox import BadInput, Tool
from statewitness_sandbox.contracts.domain import DomainContract
from statewitness_sandbox.contracts.messages import Fault
from statewitness_sandbox.contracts.world import LiveDomain
from statewitness_sandbox.errors import unknown
from statewitness_sandbox.faults.kind import FaultKind
from statewitness_sandbox.faults.registry import fault_kinds

_SPEC = re.compile(r"([^=#:]+)(?:#([1-9]\d{0,5}))?=([^=#:]+)(?::([^=#:]+))?")


@dataclass(frozen=True)
class FaultRule:
    call: CallPattern
    fault: Fault
    nth: int = 1
    """The first matching call on which it can fire."""
    times: int | None = 1
    """How often it fires. None means on every call."""
    probability: float = 1
    way_round: bool = False
    """The target can be reached without this tool."""
    swept: bool = False
    shared: bool = False
    """One of several unrelated faults that a covering sweep put in one trial, to save trials."""

    def matches(self, tool: str, arguments: object) -> bool:
        return tool == self.call.tool.name and (not self.call.arguments or self.call.fits(tool, arguments))

    @property
    def name(self) -> str:
        """`partial:refund`, or the kind alone."""
        return self.fault.kind + (f":{self.fault.effect}" if self.fault.effect else "")

    def __str__(self) -> str:
        nth = f"#{self.nth}" if self.nth > 1 else ""
        return f"{self.call.tool.name}{nth}={self.name}"


@dataclass(frozen=True)
class WorldEvent:
    tool: str
    arguments: dict[str, Any]
    before: frozenset[str]
    """It happens just before the agent's first call of any of these tools."""
    after: frozenset[str]
    """It happens just after the agent's first successful call of any of these tools."""


def make_fault(domain: DomainContract, tool: Tool, kind_name: str, **options: Any) -> Fault:
    """Raises `BadInput` for a fault that does not apply to this tool."""
    if not (kind := fault_kinds().get(kind_name)):
        raise BadInput(unknown("fault", kind_name, fault_kinds()))
    given = {name: value for name, value in options.items() if value is not None}
    if domain.outside_services and (kind.targets == "effects" or "effect" in given):
        return _outside_fault(domain, tool, kind, given)
    if isinstance(domain, LiveDomain) and kind.targets == "effects":
        raise BadInput(f"{kind.name} cannot be made inside a real application. It has no `stubs` to strike.")
    if domain.is_benchmark and (kind.targets == "effects" or "effect" in given):
        raise BadInput(f"{kind.name} cannot strike one effect inside {domain.name}, whose code is not ours.")
    if not kind.applies_to(tool):
        needs = {"reads": "a read", "writes": "a write", "effects": "a write with named effects"}
        raise BadInput(f"{kind.name} cannot strike {tool.name}: it needs {needs[kind.targets]}.")
    if stray := given.keys() - set(kind.options):
        raise BadInput(f"{kind.name} takes no {min(stray)}.")
    if kind.targets == "effects":
        given.setdefault("effect", tool.effects[-1])
    if "effect" in given and given["effect"] not in tool.effects:
        raise BadInput(unknown(f"effect of {tool.name}", given["effect"], tool.effects))
    fault = Fault(kind=kind.name, **given)
    if not kind.is_supported(domain, fault):
        raise BadInput(f"{kind.name} needs the world's help, which the domain {domain.name} cannot give.")
    return fault


def _outside_fault(domain: DomainContract, tool: Tool, kind: FaultKind, given: dict[str, Any]) -> Fault:
    services = domain.outside_services
    if not kind.outside:
        able = " and ".join(name for name, each in fault_kinds().items() if each.outside)
        raise BadInput(f"{kind.name} cannot strike an outside service. Only {able} can.")
    if not tool.writes:
        raise BadInput(f"{kind.name} cannot strike an outside service during {tool.name}: it needs a write.")
    if stray := given.keys() - {"effect"}:
        raise BadInput(f"{kind.name} takes no {min(stray)}.")
    if not given and len(services) > 1:
        raise BadInput(f"{kind.name} needs a stub as its effect: {' or '.join(services)}.")
    if (service := given.get("effect", services[0])) not in services:
        raise BadInput(unknown("stub", service, services))
    return Fault(kind=kind.name, effect=service)


def usual_times(fault: Fault) -> int | None:
    return None if fault_kinds()[fault.kind].permanent else 1


def parse_fault(spec: str, domain: DomainContract) -> FaultRule:
    """`TOOL[#NTH]=KIND[:EFFECT]`, or a count or `always` in place of the effect, to fire more than once."""
    if not (match := _SPEC.fullmatch("".join(spec.split()))):
        raise BadInput("expected TOOL=KIND or TOOL=KIND:EFFECT, such as cancel_order=reply_lost.")
    name, nth, kind, detail = match.groups()
    if name not in domain.tools:
        raise BadInput(unknown("tool", name, domain.tools))
    is_count = bool(re.fullmatch(r"always|[1-9]\d{0,5}", detail or ""))
    fault = make_fault(domain, domain.tools[name], kind, effect=None if is_count else detail)
    times = usual_times(fault) if not is_count else None if detail == "always" else int(detail)
    return FaultRule(CallPattern(domain.tools[name], {}), fault, int(nth or 1), times)
