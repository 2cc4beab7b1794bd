"""The user's files that a run needs, for workers on other machines."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from statewitness.core.config import DEFAULT_FILE, load_config
from statewitness.core.document import as_json, read_document
from statewitness.core.options import Options
from statewitness.core.storable import leaves
from statewitness.trial.job import Job
from statewitness_sandbox.sources import data_files, source_files


def config_file(options: Options) -> Path | None:
    path = options.config or DEFAULT_FILE
    return path.resolve() if path.is_file() else None


def user_files(jobs: Sequence[Job], options: Options) -> dict[Path, bytes]:
    """The scenarios, the config file, and the files that they or the agents name. No installed code."""
    paths: list[Path] = []
    for scenario in {job.scenario for job in jobs}:
        file, keys = scenario.place.file.resolve(), scenario.file
        paths += [file, *_files_named(file.parent, filter(None, (keys.data, keys.policy, keys.domain)))]
    paths += _files_named(Path.cwd(), {job.agent.spec or "" for job in jobs})
    if config := config_file(options):
        texts = leaves(as_json(read_document(config)[0]), str)
        could_be_paths = (text for text in texts if "\n" not in text and len(text) < 250)
        paths += [config, *_files_named(config.parent, could_be_paths)]
    # What that code reads as it is imported or seeds the database: a policy, a prompt, starting rows.
    agents = load_config(options).agents
    specs = {
        (agents[spec].spec if spec in agents else spec) or "" for job in jobs if (spec := job.agent.spec)
    }
    sources = {spec.removeprefix("python:"): False for spec in specs if spec.startswith("python:")}
    sources |= {job.scenario.initial_state.source: True for job in jobs}
    for source, is_domain in sources.items():
        if source.rpartition(":")[0].endswith(".py"):
            paths += data_files(source, seeding=is_domain).values()
    return {path: path.read_bytes() for path in {path.resolve() for path in paths}}


def _files_named(folder: Path, texts: Iterable[str]) -> Iterator[Path]:
    for text in texts:
        code = text.removeprefix("python:").rpartition(":")[0]
        if code.endswith(".py"):
            yield from source_files(str(folder / code)).values()
        elif (folder / text).is_file():
            yield folder / text
