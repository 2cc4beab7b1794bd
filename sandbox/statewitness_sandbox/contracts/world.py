"""The world interface. Trials, faults, checks and the audit know a world only through these types."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, Protocol

from statewitness_sandbox.contracts.change import Breach, Change, Row
from statewitness_sandbox.contracts.domain import DomainContract
from statewitness_sandbox.contracts.makers import Values
from statewitness_sandbox.contracts.messages import Control, Execution, Request, Reward
from statewitness_sandbox.contracts.owners import Owners
from statewitness_sandbox.contracts.tools import Tool

DEADLINE_SECONDS = 60.0
"""How long one call may take."""


class World(Protocol):
    """One trial's services and their rows. Its methods raise `SandboxError` if it is lost."""

    def execute(self, request: Request, at: datetime, control: Control | None = None) -> Execution:
        """Run a tool at this virtual time, and report every row that it changed."""

    def breaches(self, now: datetime) -> list[Breach]:
        """The invariants that the changes so far have broken."""

    def close(self) -> None: ...


class LocalWorld(World, Protocol):
    def interrupt(self) -> None:
        """Called from another thread: abandon the running request, if that is possible."""


class RewindableWorld(World, Protocol):
    """A local world of a state that `can_rewind`."""

    def checkpoint(self) -> None: ...

    def rewind(self) -> None:
        """Go back to the last checkpoint, and drop it."""


class LiveWorld(World, Protocol):
    """A real application, which may go on changing rows after it has answered."""

    def late_changes(self, *, wait: bool) -> list[Change]:
        """Those committed since the last request ended. With `wait`, until the application is at rest."""


class ScoredWorld(World, Protocol):
    """That of a domain that `is_benchmark`."""

    def reward(self, said: Sequence[str], *, finished: bool) -> Reward | None:
        """For the calls so far and the agent's messages. None if the benchmark has no score of its own."""


class StateReader(Protocol):
    """Reads starting rows, as cells. It runs no tool."""

    def find(self, table: str, where: Row) -> list[Row]: ...

    def newest(self, table: str, count: int) -> list[Row]: ...

    def breaches_after(self, changes: Sequence[Change], now: datetime) -> list[Breach] | None:
        """What `World.breaches` would give after these changes. None if the rows cannot be rebuilt."""


@dataclass(frozen=True, eq=False, kw_only=True)
class InitialState(ABC):
    """The starting state of one draw of a scenario."""

    domain: DomainContract
    source: str
    """Where the domain is defined, as `FILE_OR_MODULE:NAME`."""
    seed: int
    now: datetime
    fingerprint: str = ""
    """It changes with any of the rows."""
    owners: Owners = field(default_factory=Owners)
    draw_of: "InitialState | None" = None
    """The state of the scenario's first draw, if this is of another."""
    customer: Row | None = None
    """In a live domain, the row of the scenario's customer, as whom a trial may log in."""

    @property
    def first_draw(self) -> "InitialState":
        """What a sandbox knows the scenario by. It prepares and releases all its draws as one."""
        return self.draw_of or self

    @property
    def is_built_in(self) -> bool:
        return is_built_in_source(self.source)

    @property
    def customer_tools(self) -> Mapping[str, Tool]:
        """Those that this scenario's customer is offered."""
        return {name: tool for name, tool in self.domain.customer_tools.items() if not tool.through}

    @property
    def can_rewind(self) -> bool:
        return False

    def world_factory(self) -> Callable[[], LocalWorld]:
        """Makes fresh worlds in this process. A sandbox keeps it until the scenario's last trial ends.

        Every state has one, but that of a `HostedDomain`.
        """
        raise NotImplementedError

    @abstractmethod
    def reader(self) -> AbstractContextManager[StateReader]: ...

    @abstractmethod
    def builder(self, key: str) -> AbstractContextManager["StateBuilder"]:
        """For a new state with more rows. `key` and the seed decide every random choice in them."""


class StateBuilder(Protocol):
    """One scenario's starting rows while its file is read. Rows are dictionaries of Python values."""

    @property
    def seeder(self) -> Any:
        """What the domain's makers and `known_as` functions are given."""

    def insert(self, table: str, values: Values) -> Values: ...

    def update(self, table: str, key: Values, values: Values) -> Values:
        """Change the row that has this key, and return it as it now is."""

    def find(self, table: str, values: Values) -> list[Values]: ...

    def build(self) -> InitialState:
        """Raises `BadInput` if the rows break a constraint or an invariant. `find` still works afterwards."""


class WorldDefinition(DomainContract):
    """A domain that can make its own worlds. A scenario's `domain` key names one."""

    @abstractmethod
    def make_background(self, source: str, seed: int, now: datetime, data: Path | None) -> InitialState:
        """The rows that scenarios share. `data` is the file that they name under that key."""

    @abstractmethod
    def tools_fingerprint(self, source: str) -> str:
        """It changes with what the tools show or do, and as seldom as possible with anything else."""


class HostedDomain(WorldDefinition):
    """It starts its own processes or containers, which only this process can use."""

    @abstractmethod
    def world(
        self, state: InitialState, *, in_docker: bool, deadline: float
    ) -> AbstractContextManager[World]: ...


class LiveDomain(HostedDomain):
    """A real application. It runs on the real clock."""

    @abstractmethod
    def world(
        self, state: InitialState, *, in_docker: bool, deadline: float
    ) -> AbstractContextManager[LiveWorld]: ...

    @abstractmethod
    def graded_too_soon(self) -> str | None:
        """Once the trials are over: what shows that the application was still at work after one, if any."""

    @abstractmethod
    def late_tables(self, seconds: float) -> list[str]:
        """Those that change within that time, though every trial has ended. Noise is left out."""


class Sandbox(Protocol):
    """Where worlds run. Safe to use from many threads. One conformance suite tests every implementation."""

    def prepare(self, states: Sequence[InitialState]) -> None:
        """Get ready for these scenarios, in this order. Raises `BadInput` if the sandbox cannot be had."""

    def world(self, state: InitialState) -> AbstractContextManager[World]:
        """A fresh world in that state. Raises `SandboxError` if none can be made."""

    def release(self, state: InitialState) -> None:
        """The scenario's last trial has ended."""

    def close(self) -> None:
        """Remove all that the sandbox made, even while trials are running."""


def is_built_in_source(source: str) -> bool:
    """Whether `FILE_OR_MODULE:NAME` names one of our domains."""
    return source.startswith("statewitness_domains.")
