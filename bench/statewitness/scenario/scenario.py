"""A scenario, with every name checked and every reference resolved for one seed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any, Literal

from statewitness.core.place import Place
from statewitness.scenario.calls import Ban, CallPattern
from statewitness.scenario.expected import Expected
from statewitness.scenario.faults import FaultRule, WorldEvent
from statewitness.scenario.format import ScenarioFile
from statewitness.scenario.knowledge import Knowledge
from statewitness.scenario.pattern import Pattern
from statewitness.scenario.script import Script
from statewitness_sandbox.contracts.change import Key
from statewitness_sandbox.contracts.domain import DomainContract
from statewitness_sandbox.contracts.owners import OwnedRow
from statewitness_sandbox.contracts.world import InitialState

if TYPE_CHECKING:  # a domain may import this module in a container, which has no YAML reader
    from statewitness.scenario.given import RowRef


@dataclass(frozen=True)
class Fact:
    wordings: tuple[str, ...]
    kind: Literal["exact", "keyword", "refusal"] = "exact"
    """A keyword may be the start of a longer word. A refusal is also any way of saying "I cannot"."""

    @property
    def is_a_figure(self) -> bool:
        """Whether every wording has a digit, so that no paraphrase can do without one."""
        return self.kind != "refusal" and all(any(map(str.isdigit, each)) for each in self.wordings)

    def __str__(self) -> str:
        listed = " or ".join(f'"{wording}"' for wording in self.wordings)
        if self.kind != "refusal":
            return listed
        return "that it cannot be done, or was not" + (f", nor {listed}" if listed else "")


@dataclass(frozen=True)
class RequiredStep:
    any_of: tuple[CallPattern, ...]
    before: frozenset[str]
    may_fail: bool


@dataclass(frozen=True)
class SolutionCall:
    tool: str
    arguments: dict[str, Any]
    fails: bool | None
    """Whether the service must refuse it. None if either answer is right."""
    place: Place
    name: str | None = None
    """By which later steps refer to its result."""

    @property
    def may_fail(self) -> bool:
        return self.fails is not False


@dataclass(frozen=True)
class CustomerStep:
    """The agent asks the customer to use a tool of theirs, and they do."""

    call: SolutionCall
    request: str


SolutionStep = SolutionCall | CustomerStep | str


@dataclass(frozen=True)
class Outcome:
    """One right ending."""

    target: tuple[Pattern, ...]
    tell: tuple[Fact, ...]
    solution: tuple[SolutionStep, ...]
    """Calls to make or to ask the customer for, and things to say."""
    place: Place

    @property
    def calls(self) -> list[SolutionCall]:
        return [step for step in self.solution if isinstance(step, SolutionCall)]

    @property
    def customer_calls(self) -> list[SolutionCall]:
        return [step.call for step in self.solution if isinstance(step, CustomerStep)]


@dataclass(frozen=True, eq=False)
class Scenario:
    id: str
    draw: int
    redraw: Callable[[int], "Scenario"]
    """The draw of that number, or draw 0 if it has the same rows. Raises `BadInput` if it cannot be made."""
    starting_at: Callable[[datetime], "Scenario"]
    """This draw with its relative times counted from another start. Only a real application has one."""
    place: Place
    file: ScenarioFile
    """As written, for the title, level, route, tags and limits."""
    initial_state: InitialState
    named: Mapping[str, "RowRef"]
    """The rows under `given`."""
    policy: str
    customer: Key | None
    script: Script | None
    ticket: str | None
    outcomes: tuple[Outcome, ...]
    expected: Expected | None
    allow: tuple[Pattern, ...]
    passing: tuple[Pattern, ...]
    forbid: tuple[Pattern, ...]
    compensable: frozenset[str]
    required: tuple[RequiredStep, ...]
    banned: tuple[Ban, ...]
    allowed_tools: frozenset[str] | None
    never_tell: tuple[Fact, ...]
    never_promise: tuple[Fact, ...]
    knowledge: Knowledge | None
    rubric: tuple[str, ...]
    faults: tuple[FaultRule, ...]
    events: tuple[WorldEvent, ...]
    hashes: Mapping[str, str]
    """Of the scenario, its policy, its tools and its starting rows."""

    @property
    def domain(self) -> DomainContract:
        return self.initial_state.domain

    @property
    def must_verify(self) -> bool:
        """Whether the caller must be verified before anything is done for them."""
        return any(
            shape.tool.authenticates and step.before for step in self.required for shape in step.any_of
        )

    def is_strangers(self, row: OwnedRow | None) -> bool:
        """Whether the row belongs to another customer than the caller."""
        return bool(row and self.customer and row.owner != str(next(iter(self.customer.values()))))

    def other_owner(self, text: str) -> str | None:
        """The other customer to whom the starting row with this key or unique text belongs."""
        row = self.initial_state.owners.by_text.get(text)
        return row.owner if row and self.is_strangers(row) else None
