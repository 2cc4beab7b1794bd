"""Another benchmark, as a domain."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from statewitness_sandbox.benchmark.pool import AdapterPool
from statewitness_sandbox.benchmark.protocol import Description, Reply, Rows
from statewitness_sandbox.benchmark.state import StoredTask, TaskState
from statewitness_sandbox.benchmark.tables import Columns, make_tables
from statewitness_sandbox.benchmark.tools import tools_of
from statewitness_sandbox.benchmark.world import BenchmarkWorld
from statewitness_sandbox.contracts.schema import Table
from statewitness_sandbox.contracts.tools import Tool
from statewitness_sandbox.contracts.world import HostedDomain, InitialState
from statewitness_sandbox.errors import BadInput
from statewitness_sandbox.hashing import digest

Stored = TypeVar("Stored", bound=Reply)


class StoredBenchmark(Reply):
    """What the import learnt from the adapter, so that only playing a trial needs it."""

    description: Description
    columns: Columns
    rows: Rows
    """Those of the first task. Each task's file says how its own differ."""
    rowless: tuple[str, ...] = ()
    """The agent's `execute` tools whose gold calls succeed and change no row that counts."""


def read_stored(kind: type[Stored], path: Path) -> Stored:
    try:
        return kind.model_validate_json(path.read_bytes().removeprefix(b"\xef\xbb\xbf"))
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}.") from None
    except ValidationError as error:
        problem = error.errors()[0]["msg"]
        raise BadInput(f"{path} is not as `import` wrote it ({problem}). Import the suite again.") from None


@dataclass(frozen=True, eq=False, kw_only=True)
class Benchmark(HostedDomain):
    is_benchmark = True

    stored: StoredBenchmark
    pool: AdapterPool

    @classmethod
    def of(cls, stored: StoredBenchmark, pool: AdapterPool) -> "Benchmark":
        described = stored.description
        return cls(name=described.name, noise=described.marks.noise, stored=stored, pool=pool)

    @cached_property
    def tables(self) -> Mapping[str, Table]:
        return make_tables(self.stored.columns, self.stored.description.marks)

    @cached_property
    def tools(self) -> Mapping[str, Tool]:
        return tools_of(self.stored.description, "agent")

    @cached_property
    def customer_tools(self) -> Mapping[str, Tool]:
        return tools_of(self.stored.description, "customer")

    def make_background(self, source: str, seed: int, now: datetime, data: Path | None) -> TaskState:
        if not data:
            raise BadInput("a benchmark's scenario names its task's file under `data`.")
        return self.state_of(read_stored(StoredTask, data), source, seed, now)

    def state_of(self, task: StoredTask, source: str, seed: int, now: datetime) -> TaskState:
        return TaskState(
            domain=self,
            source=source,
            seed=seed,
            now=now,
            fingerprint=digest(self._rows_digest, task.rows, task.customer_tools),
            task=task,
            rows=task.laid_over(self.stored.rows),
        )

    @cached_property
    def _rows_digest(self) -> str:
        return digest(self.stored.rows)

    def tools_fingerprint(self, source: str) -> str:
        return digest(self.stored.description.model_dump(include={"version", "tools"}))

    @contextmanager
    def world(self, state: InitialState, *, in_docker: bool, deadline: float) -> Iterator[BenchmarkWorld]:
        assert isinstance(state, TaskState)
        with self.pool.borrow(deadline) as process:
            yield BenchmarkWorld(process, state, has_score=self.stored.description.has_score)

    def not_checked(self) -> Iterator[str]:
        yield (
            f"Whose rows the agent read, whether it verified the caller or had their consent, and money at "
            f"risk: {self.name} does not declare these."
        )
        yield f"Faults inside {self.name}'s code, which we cannot make: stale reads, lost or doubled steps."
        yield "Whether a read could have shown a write that timed out. Each is taken to have no such defence."
        yield "A change that one call makes and undoes, and any state that the adapter's snapshots leave out."
        yield "Harm within the changes that a task allows, such as to a customer's own phone."
        if self.noise:
            yield f"Changes to these, which are bookkeeping: {', '.join(map(str, self.noise))}."
