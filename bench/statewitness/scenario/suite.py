"""Finding a suite's files, and reading them all."""

import re
from pathlib import Path

import statewitness_scenarios

from statewitness.scenario.reader import BadBackend, Outline, ScenarioReader
from statewitness.scenario.scenario import Scenario
from statewitness.scenario.selection import Selectors, select
from statewitness_sandbox.errors import BadInput, unknown

_BUILT_IN = Path(statewitness_scenarios.__file__).parent
_MAX_ERRORS = 5


def load_suite(
    suite: str | Path, *, only: Selectors = (), skip: Selectors = (), seed: int = 0
) -> list[Scenario]:
    """Read a folder of scenarios, a single file, or a built-in suite by its name.

    `only` and `skip` take ids, globs, and `tag:X`, `intent:X`, `split:X`, `risk:X` or `level:X`.
    """
    reader, scenarios, errors = ScenarioReader(seed), [], []
    for path in scenario_files(suite, only, skip).values():
        try:
            scenarios.append(reader.read(path))
        except BadBackend:
            raise
        except BadInput as error:
            errors.append(str(error))
            if len(errors) == _MAX_ERRORS:
                break
    if errors:
        raise BadInput("\n".join(errors))
    return scenarios


def outline_suite(suite: str | Path) -> list[Outline]:
    """A user's own suite is read in full, so that its mistakes are reported."""
    paths, reader = scenario_files(suite).values(), ScenarioReader(0)
    if all(path.is_relative_to(_BUILT_IN) for path in paths):
        return list(map(reader.outline, paths))
    return [Outline(each.id, each.file, each.domain) for each in load_suite(suite)]


def scenario_files(suite: str | Path, only: Selectors = (), skip: Selectors = ()) -> dict[str, Path]:
    """Each chosen scenario's file by its id."""
    files = _files(suite)
    try:
        return {name: files[name] for name in select(files, only, skip)}
    except BadInput as error:
        raise BadInput(f"{suite}: {error}") from None


def built_in_suites() -> dict[str, Path]:
    return {folder.name: folder for folder in sorted(_BUILT_IN.iterdir()) if any(folder.glob("*.yaml"))}


def _files(suite: str | Path) -> dict[str, Path]:
    path = Path(suite)
    if path.is_file():
        return {path.stem: path}
    if (path / "backend.yaml").is_file() and (path / "scenarios").is_dir():
        path /= "scenarios"
    built_in = built_in_suites()
    # A folder that merely shares a built-in suite's name, such as a Python package, does not hide it.
    found = _yaml_in(path) or (_yaml_in(built_in[suite]) if suite in built_in else [])
    if not found and path.is_dir():
        raise BadInput(f"{suite} holds no scenarios. They are files that end in .yaml.")
    if not found:
        neighbours = sorted(str(p) for p in path.parent.glob("*") if p.is_dir() or p.suffix == ".yaml")
        raise BadInput(unknown("suite", str(suite), [*built_in, *neighbours]))
    files: dict[str, Path] = {}
    for file in sorted(found, key=lambda file: _natural_sort_key(file.stem)):
        if files.setdefault(file.stem, file) != file:
            raise BadInput(
                f"{files[file.stem]} and {file} would both be the scenario {file.stem}. Rename one."
            )
    return files


def _yaml_in(folder: Path) -> list[Path]:
    return [
        file
        for file in (folder.rglob("*") if folder.is_dir() else ())
        if file.suffix.lower() in (".yaml", ".yml")
        and file.name != "backend.yaml"
        and not any(part.startswith(".") for part in file.relative_to(folder).parts)
    ]


def _natural_sort_key(name: str) -> list[str]:
    """A sort key that puts 2 before 10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name)]
