"""Reading `benchmark.json`, which says how to start the adapter of an imported benchmark."""

from pathlib import Path

from pydantic import Field

from statewitness.core.document import read_document, validate
from statewitness.core.keys import Keys, Text, Texts
from statewitness_sandbox.backend.scope import shared
from statewitness_sandbox.benchmark.domain import Benchmark, StoredBenchmark, read_stored
from statewitness_sandbox.benchmark.pool import AdapterPool
from statewitness_sandbox.benchmark.process import Launch
from statewitness_sandbox.contracts.world import WorldDefinition
from statewitness_sandbox.hashing import digest

STORED = "data/benchmark.json"


class BenchmarkFile(Keys):
    command: list[Text] = Field(min_length=1)
    directory: Text = "."
    """Where it runs, relative to this file."""
    env: dict[str, str] = {}
    inherit: Texts = []
    """The variables of your environment that it gets."""
    start_seconds: float = Field(default=120, gt=0, le=86400)

    def launch(self, folder: Path) -> Launch:
        return Launch(self.command, folder / self.directory, self.env, self.inherit, self.start_seconds)


def load_benchmark(path: Path) -> tuple[WorldDefinition, str]:
    """The domain, and a hash that changes with anything that could change a verdict, but the rows."""
    file = validate(BenchmarkFile, *read_document(path))
    stored = read_stored(StoredBenchmark, path.parent / STORED)
    hashed = digest(stored.description.model_dump(), stored.columns)
    pool = shared(
        (path, file.model_dump_json(), hashed),
        lambda: AdapterPool(file.launch(path.parent), stored.description),
    )
    benchmark = Benchmark.of(stored, pool)
    benchmark.validate()
    return benchmark, hashed
