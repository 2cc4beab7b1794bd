"""Making a suite from an adapter."""

import logging
import os
import re
import shlex
import shutil
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from statewitness.execution.proof import proof_error
from statewitness.scenario.benchmark_file import STORED, BenchmarkFile
from statewitness.scenario.reader import DEFAULT_START, ScenarioReader
from statewitness.scenario.writing import new_suite, write_scenario
from statewitness.workflows.importing.benchmark.gold import PlayedGold
from statewitness.workflows.importing.benchmark.scenario import scenario_keys
from statewitness.workflows.importing.benchmark.survey import survey
from statewitness.workflows.importing.scenario_keys import without_location
from statewitness_sandbox import BadInput
from statewitness_sandbox.backend.scope import applications
from statewitness_sandbox.benchmark.domain import Benchmark
from statewitness_sandbox.benchmark.pool import AdapterPool
from statewitness_sandbox.embedded import Embedded
from statewitness_sandbox.errors import SandboxError
from statewitness_sandbox.hashing import digest

log = logging.getLogger(__name__)

_FILE = "benchmark.json"
_LONGEST_ID = 60


def import_benchmark(command: str, out: str | Path, *, inherit: Sequence[str] = ()) -> list[Path]:
    """Write a scenario for each task of the adapter that `command` starts from here; return their paths."""
    try:
        words = [word for word in shlex.split(command) if word]
    except ValueError as error:
        raise BadInput(f"The command cannot be read: {error}.") from None
    if not words:
        raise BadInput("The command is empty. Give one that starts the adapter.")
    directory = str(Path.cwd())
    file = BenchmarkFile(command=[_program(words[0]), *words[1:]], directory=directory, inherit=list(inherit))
    return _import(file, Path(out), None)


def import_tau2(
    domain: str,
    out: str | Path,
    *,
    python: str | Path,
    split: str | None = None,
    retrieval: str = "bm25",
    inherit: Sequence[str] = (),
) -> list[Path]:
    """Write a scenario for each task of a τ²-bench domain that `python` has; return their paths."""
    if not (domain and retrieval):
        raise BadInput("Name a domain of τ²-bench, and leave --retrieval out or name one.")
    data = os.environ.get("TAU2_DATA_DIR")
    file = BenchmarkFile(
        command=[_program(str(python)), "adapter.py", domain, retrieval, *filter(None, [split])],
        env={"TAU2_DATA_DIR": str(Path(data).absolute())} if data else {},
        inherit=list(inherit),
    )
    return _import(file, Path(out), Path(__file__).with_name("tau2_adapter.py"))


def _program(name: str) -> str:
    """Links are not followed, since a virtual environment's Python is one."""
    if not (found := shutil.which(Path(name).expanduser() if name.startswith("~") else name)):
        raise BadInput(f"{name} is not a program that can be run.")
    return str(Path(found).absolute())


def _import(file: BenchmarkFile, out: Path, adapter: Path | None) -> list[Path]:
    with new_suite(out) as folder:
        (folder / "data/tasks").mkdir(parents=True)
        (folder / _FILE).write_text(file.model_dump_json(indent=2) + "\n", encoding="utf-8")
        if adapter:
            shutil.copyfile(adapter, folder / "adapter.py")
        try:
            with closing(AdapterPool(file.launch(folder))) as pool:
                paths = _write_scenarios(pool, folder)
            _prove(paths)
        except SandboxError as error:
            raise BadInput(str(error)) from None
    return [out / path.name for path in paths]


def _write_scenarios(pool: AdapterPool, folder: Path) -> list[Path]:
    stored, tasks = survey(pool)
    domain = Benchmark.of(stored, pool)
    plays = [PlayedGold.of(each.task, domain.state_of(each.stored, "", 0, DEFAULT_START)) for each in tasks]
    reach: dict[str, set[str]] = defaultdict(set)
    for call, served in (pair for played in plays for pair in played.calls):
        reach[call.tool].update(each.table for each in served.changes if not domain.is_noise(each))
    done = {call.tool for played in plays for call, served in played.calls if served.ok}
    executing = (name for name, tool in domain.tools.items() if tool.permission == "execute")
    stored = stored.model_copy(update={"rowless": tuple(n for n in executing if n in done and not reach[n])})
    (folder / STORED).write_text(stored.model_dump_json(), encoding="utf-8")
    policies: dict[str, str] = {}
    paths: dict[str, Path] = {}
    for played in plays:
        task, text = played.state.task, played.task.policy
        name = _scenario_id(task.task, paths)
        files = {"domain": _FILE, "data": f"data/tasks/{name}.json"}
        (folder / files["data"]).write_text(task.model_dump_json(), encoding="utf-8")
        if text.strip():
            files["policy"] = policies.setdefault(text, f"data/policy{f'-{name}' if policies else ''}.md")
            (folder / files["policy"]).write_text(text, encoding="utf-8")
        keys = {
            "title": f"{domain.name} {task.task}",
            **files,
            **scenario_keys(played, stored.description, reach),
        }
        for warning in keys["warnings"]:
            log.warning("warning: %s: %s", name, warning)
        path = paths[name.casefold()] = folder / f"{name}.yaml"
        write_scenario(path, keys, f"Imported from {domain.name}, whose licence covers this file.")
    return list(paths.values())


def _scenario_id(task: str, taken: dict[str, Path]) -> str:
    """The task's own, if it makes a good file name."""
    name = re.sub(r"[^A-Za-z0-9_]+", "-", task).strip("-")
    if name == task and 0 < len(name) <= _LONGEST_ID and name.casefold() not in taken:
        return name
    return f"{name[: _LONGEST_ID - 9].rstrip('-') or 'task'}-{digest(task)[:8]}"


def _prove(paths: Sequence[Path]) -> None:
    problems = []
    with applications("embedded"):
        reader = ScenarioReader(0)
        for path in paths:
            try:
                problem = proof_error(reader.read(path), Embedded())
            except BadInput as error:
                problem = error
            if problem:
                problems.append(f"{path.stem}: {without_location(problem, path)}")
    if problems:
        raise BadInput(
            "\n".join([f"{len(problems)} of the tasks cannot be made into scenarios.", *problems[:5]])
        )
