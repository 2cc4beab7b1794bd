"""What a run needs of a sandbox. One conformance suite tests every implementation."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Protocol

from statewitness_sandbox.contracts.messages import Closing, Request, Served
from statewitness_sandbox.sqlite.initial_state import InitialState

DEADLINE_SECONDS = 60.0
"""How long one call may take."""


class TrialWorld(Protocol):
    """One trial's world, wherever it runs. Either method raises `SandboxError` if it is lost."""

    def call(self, request: Request) -> Served: ...

    def finish(self) -> Closing: ...


class Sandbox(Protocol):
    """Safe to use from many threads at once."""

    def prepare(self, initial_states: Sequence[InitialState]) -> None:
        """Get ready for these scenarios, in this order. Raises `BadInput` if the sandbox cannot be had."""

    def world(self, initial_state: InitialState) -> AbstractContextManager[TrialWorld]:
        """A world on a fresh copy of the stage's database. Raises `SandboxError` if none can be made."""

    def release(self, initial_state: InitialState) -> None:
        """The scenario's last trial has ended."""

    def close(self) -> None:
        """Remove all that the sandbox made, even while trials are under way."""
