"""What a world needs of the place where an application runs."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from typing import Protocol

from statewitness_sandbox.backend.databases.interface import Clone, Snapshot


class RunningApplication(Protocol):
    @property
    def clone(self) -> Clone: ...

    @property
    def port(self) -> int:
        """Where it can be reached on this machine's 127.0.0.1."""

    def failure(self) -> str | None:
        """A sentence that says which of its commands has exited, if any has."""

    def log(self) -> str:
        """The end of what its commands have printed."""


class Host(Protocol):
    def run(self, snapshot: Snapshot, stubs: Mapping[str, str]) -> AbstractContextManager[RunningApplication]:
        """Start the application and its workers on a new clone, without waiting for them.

        `stubs` gives each `StubKeys.service` its URL, which is on this machine's 127.0.0.1.
        """
