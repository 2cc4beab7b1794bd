"""The scenario files around a run, for entries of a gate file that are about scenarios it did not play."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from statewitness.core.document import read_document
from statewitness.scenario.suite import scenario_files
from statewitness_sandbox.errors import BadInput


def suite_files(suite: str, project: Path) -> dict[str, Path] | None:
    """By id, those of the suite and of the project that it is part of. None if the suite is not here."""
    try:
        files = scenario_files(suite)
    except BadInput:
        return None
    for other in _neighbours(Path(suite).resolve(), project.resolve()):
        with suppress(BadInput):
            files = scenario_files(other) | files
    return files


def _neighbours(suite: Path, project: Path) -> Iterator[Path]:
    if (project / "scenarios").is_dir():
        yield project / "scenarios"
    if suite.exists() and project in suite.parents:
        yield project / suite.relative_to(project).parts[0]
    if suite.is_file():
        yield from suite.parent.glob("*.y*ml")


def may_be_holdout(file: Path) -> bool:
    try:
        tree, _ = read_document(file)
    except BadInput:
        return True
    return isinstance(tree, dict) and tree.get("split") == "holdout"
