"""A team's own application, as a domain."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path

from statewitness_sandbox.backend.deployment import Deployment
from statewitness_sandbox.backend.state import BackendState, background_state
from statewitness_sandbox.backend.world import open_world
from statewitness_sandbox.contracts.identifiers import Identifiers
from statewitness_sandbox.contracts.schema import Table
from statewitness_sandbox.contracts.tools import Tool
from statewitness_sandbox.contracts.world import InitialState, LiveDomain, LiveWorld
from statewitness_sandbox.errors import BadInput, unknown

_POLL_SECONDS = 0.05


@dataclass(frozen=True, eq=False, kw_only=True)
class Backend(LiveDomain):
    is_application = True

    deployment: Deployment
    fingerprint: str
    """Of the keys that shape what a tool shows or does."""

    @property
    def tables(self) -> Mapping[str, Table]:
        return self.deployment.tables

    @property
    def outside_services(self) -> Sequence[str]:
        return list(self.deployment.file.stubs)

    @cached_property
    def identifiers(self) -> Identifiers:
        """The names in another service's requests say nothing of the application's own arguments."""
        found = Identifiers(self.deployment.snapshot.tables, is_application=True)
        found.columns |= dict.fromkeys(self.deployment.stub_tables, ())
        return found

    @property
    def tools(self) -> Mapping[str, Tool]:
        return self.deployment.api.tools

    @property
    def logs_customer_in(self) -> bool:
        return "${customer." in self.deployment.file.login.model_dump_json()

    def validate_rows(self) -> None:
        """Raises `BadInput` for a `returns` or a `row` that names no table, or no column that identifies."""
        for tool in self.tools.values():
            if tool.returns and tool.returns not in self.tables:
                raise BadInput(f"{tool.name}.returns: {unknown('table', tool.returns, self.tables)}")
            for argument, stated in tool.rows.items():
                if not self.identifiers.of_column(stated):
                    columns = self.identifiers.columns.items()
                    known = [f"{table}.{name}" for table, names in columns for name in names]
                    problem = unknown("key or unique column", stated, known)
                    raise BadInput(f"{tool.name}.arguments.{argument}.row: {problem}")

    def make_background(self, source: str, seed: int, now: datetime, data: Path | None) -> InitialState:
        if data:
            raise BadInput("a back end starts from its template database. Put those rows there.")
        return background_state(self, self.deployment.snapshot, source, seed, now)

    def tools_fingerprint(self, source: str) -> str:
        return self.fingerprint

    def world(
        self, state: InitialState, *, in_docker: bool, deadline: float
    ) -> AbstractContextManager[LiveWorld]:
        assert isinstance(state, BackendState)
        return open_world(self.deployment, state, in_docker=in_docker, deadline=deadline)

    def graded_too_soon(self) -> str | None:
        self.deployment.look_for_late_changes(self.is_noise)
        return self.deployment.halt

    def late_tables(self, seconds: float) -> list[str]:
        settle = self.deployment.file.settle_seconds
        tables: set[str] = set()
        # With no time to settle, the file says that nothing is done in the background.
        end = time.monotonic() + (seconds if settle else 0)
        while time.monotonic() < end:
            time.sleep(_POLL_SECONDS)
            tables |= {each.table for each in self.deployment.idle_changes() if not self.is_noise(each)}
            if tables:
                end = min(end, time.monotonic() + settle)
        return sorted(tables)

    def not_checked(self) -> Iterator[str]:
        file = self.deployment.file
        stubs = f", other than requests to {', '.join(file.stubs)}" if file.stubs else ""
        yield f"State outside the application's database, such as files, caches and queues{stubs}."
        if not file.restart:
            yield "What the application keeps in memory from one trial to the next (`restart`)."
        if unwatched := self.deployment.snapshot.copy.unwatched:
            yield f"Changes to these, which can have no trigger: {', '.join(unwatched)}."
        if file.noise:
            yield f"Changes to these, which backend.yaml ignores as noise: {', '.join(file.noise)}."
        yield f"Changes that the application makes over {file.settle_seconds:g} s after a trial's last call."
        yield "Faults inside the application, which we cannot make: stale reads, and lost or doubled steps."
        if file.stubs:
            yield (
                "Faults in an outside service during a read, and a service that is slow, acts twice on one "
                "request, or accepts one and does nothing."
            )
