"""A scenario, with every name checked and every reference resolved for one seed."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from statewitness.mentions import mentions
from statewitness.scenario.calls import CallShape
from statewitness.scenario.document import Place
from statewitness.scenario.faults import FaultRule, WorldEvent
from statewitness.scenario.format import ScenarioFile
from statewitness.scenario.pattern import Pattern
from statewitness_sandbox import Domain
from statewitness_sandbox.schema import Key
from statewitness_sandbox.stage import Stage


@dataclass(frozen=True)
class Fact:
    wordings: tuple[str, ...]

    def stated_in(self, text: str) -> bool:
        return any(mentions(text, wording) for wording in self.wordings)

    def __str__(self) -> str:
        return " or ".join(f'"{wording}"' for wording in self.wordings)


@dataclass(frozen=True)
class RequiredStep:
    any_of: tuple[CallShape, ...]
    before: frozenset[str]
    may_fail: bool


@dataclass(frozen=True)
class SolutionCall:
    tool: str
    arguments: dict[str, Any]
    fails: bool
    place: Place


@dataclass(frozen=True)
class Outcome:
    """One right ending."""

    target: tuple[Pattern, ...]
    tell: tuple[Fact, ...]
    solution: tuple[SolutionCall | str, ...]
    """Calls to make, and things to say."""
    place: Place


@dataclass(frozen=True)
class Thing:
    """A row that can come up in conversation."""

    table: str
    key: object
    names: tuple[str, ...]
    """Its key, and the other names that tell it from its rivals."""

    def named_in(self, text: str) -> bool:
        return any(mentions(text, name) for name in self.names)


@dataclass(frozen=True)
class Want:
    call: CallShape
    things: tuple[Thing, ...]
    rivals: tuple[Thing, ...]
    """Rows of the same tables that the agent might mean instead."""
    amount: str | None
    says: str
    backs_out: str | None
    first_asks: str | None


@dataclass(frozen=True)
class Answer:
    asked: tuple[str, ...]
    says: str
    reveals: str | None = None
    """The `table.column` that it gives away."""


@dataclass(frozen=True)
class Script:
    opens: Mapping[str, str]
    answers: tuple[Answer, ...]
    does_not_know: tuple[str, ...]
    """The words for things that customers are asked, and that this one cannot give."""
    chooses_among: tuple[Thing, ...]
    wants: tuple[Want, ...]
    then: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Scenario:
    id: str
    place: Place
    file: ScenarioFile
    """As written, for the title, level, route, tags and limits."""
    stage: Stage
    policy: str
    customer: Key | None
    script: Script | None
    ticket: str | None
    outcomes: tuple[Outcome, ...]
    allow: tuple[Pattern, ...]
    passing: tuple[Pattern, ...]
    forbid: tuple[Pattern, ...]
    compensable: frozenset[str]
    required: tuple[RequiredStep, ...]
    faults: tuple[FaultRule, ...]
    events: tuple[WorldEvent, ...]
    hashes: Mapping[str, str]
    """Of the scenario, its policy, its tools and its starting rows."""

    @property
    def domain(self) -> Domain:
        return self.stage.domain
