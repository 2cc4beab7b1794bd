"""A hash of the files that an audit depends on, made without loading a scenario."""

import hashlib
import os
import sqlite3
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from statewitness.core.document import read_document
from statewitness.core.storable import leaves
from statewitness.scenario.reader import ScenarioReader
from statewitness.workflows.audit.patching import OUR_PACKAGES
from statewitness.workflows.audit.self_contained import is_self_contained
from statewitness_sandbox import BadInput, Domain
from statewitness_sandbox.contracts.world import is_built_in_source
from statewitness_sandbox.hashing import digest
from statewitness_sandbox.sources import IMPORTED_AT, IMPORTED_EARLIER, source_files


class Fingerprint(NamedTuple):
    digest: str
    is_built_in: bool
    """Whether every domain is ours, and so reads no file that the digest leaves out."""


def fingerprint(paths: Sequence[Path]) -> Fingerprint | None:
    """Of the scenarios, the files that they name, their domains' code, ours, and the libraries' versions.

    None if the audit may depend on anything else, or a file is wrong.
    """
    try:
        return None if entry_points(group="statewitness.faults") else _fingerprint(paths)
    except (BadInput, OSError):
        return None


def _fingerprint(paths: Sequence[Path]) -> Fingerprint | None:
    reader, sources = ScenarioReader(0), set()
    named, imported = set(paths), set(_our_files())
    for path in paths:
        tree = read_document(path)[0]
        if not isinstance(tree, dict) or not isinstance(name := tree.get("domain"), str):
            return None
        sources.add(source := reader.domain_source(name, path.parent))
        if type(reader.domain(source)) is not Domain:
            return None
        # Any value, and not only those of `policy` and `data`, so that a new key cannot be overlooked.
        texts = (text for text in set(leaves(tree, str)) if len(text) < 1000)
        named.update(filter(os.path.isfile, (path.parent / text for text in texts)))
    theirs = [source for source in sources if not is_built_in_source(source)]
    for source in theirs:
        if not is_self_contained(code := source_files(source)):
            return None
        named.update(code.values())
        # A domain's own file is loaded again when it changes. What it imports is not.
        modules = {file for file in code.values() if str(file) != source.rpartition(":")[0]}
        if modules and _were_imported_earlier(modules):
            return None
        imported |= modules
    if any(_changed_since_import(file) for file in imported):
        return None
    versions = sys.version, sqlite3.sqlite_version, sorted(set(_distributions()))
    return Fingerprint(digest(sorted(sources), versions, _contents(named | imported)), not theirs)


def _our_files() -> Iterator[Path]:
    for package in OUR_PACKAGES:
        spec = find_spec(package)
        assert spec and spec.origin
        for folder, folders, names in os.walk(Path(spec.origin).parent):
            folders[:] = [name for name in folders if name != "__pycache__"]
            yield from (Path(folder, name) for name in names)


def _were_imported_earlier(files: Iterable[Path]) -> bool:
    earlier = {Path(file).resolve() for file in IMPORTED_EARLIER if file}
    return any(file.resolve() in earlier for file in files)


def _changed_since_import(file: Path) -> bool:
    """If so, this process may run other code than the file holds."""
    status = file.stat()
    return max(status.st_mtime, status.st_ctime) >= IMPORTED_AT


def _distributions() -> Iterator[str]:
    """Each folder's name holds a version. Reading the metadata would take ten times as long."""
    for folder in sys.path:
        with suppress(OSError):
            yield from (each.name for each in Path(folder).glob("*.*-info"))


def _contents(files: Iterable[Path]) -> list[tuple[str, str]]:
    hashes = []
    for path in sorted(map(str, files)):
        with Path(path).open("rb") as file:
            hashes.append((path, hashlib.file_digest(file, "sha256").hexdigest()))
    return hashes
