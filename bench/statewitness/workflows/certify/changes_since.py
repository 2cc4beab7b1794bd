"""How the suite and the agents' code, where they are still on disk, differ from what a run played."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from statewitness.analysis.wording import several
from statewitness.core.config import stored_config
from statewitness.core.document import read_document, validate
from statewitness.scenario.format import ScenarioFile
from statewitness.scenario.reader import ScenarioReader, file_hash, is_backend
from statewitness.scenario.suite import scenario_files
from statewitness.store.manifest import Manifest
from statewitness_sandbox.errors import BadInput
from statewitness_sandbox.sources import code_digest

_SHARED = {"policy": "the policy", "tools": "the tools' code", "knowledge": "the articles"}


def changes_since(manifest: Manifest, left_out: int) -> list[str]:
    """Each as a clause that names no scenario. No agent or application is started."""
    return [*_suite_changes(manifest, left_out), *_agent_changes(manifest)]


def _suite_changes(manifest: Manifest, left_out: int) -> Iterator[str]:
    try:
        files = scenario_files(manifest.suite)
    except BadInput:
        return
    if files.keys().isdisjoint(manifest.scenarios):  # another project's folder of the same name
        return
    reader = ScenarioReader(manifest.seed)
    differing = [
        {key for key, now in _hashes(files[name], reader).items() if now != plan.hashes.get(key)}
        for name, plan in manifest.scenarios.items()
        if name in files
    ]
    if edited := sum(not keys.isdisjoint({"scenario", "rows"}) for keys in differing):
        yield f"{several(edited, 'scenario')} changed"
    # A scenario's own keys, such as its permission, also shape the policy that it shows.
    shared = {key for keys in differing if "scenario" not in keys for key in keys}
    yield from (f"{what} changed" for key, what in _SHARED.items() if key in shared)
    removed, added = len(manifest.scenarios) - len(differing), len(files) - len(differing) - left_out
    for count, what in ((removed, "removed"), (added, "added")):
        if count > 0:
            yield f"{several(count, 'scenario')} {'was' if count == 1 else 'were'} {what}"


def _hashes(path: Path, reader: ScenarioReader) -> dict[str, str]:
    try:
        file = validate(ScenarioFile, *read_document(path))
    except BadInput:
        return {"scenario": "unreadable"}
    if not is_backend(file.domain):
        with suppress(BadInput):  # its domain may not be installed here
            return dict(reader.read(path).hashes)
    return {"scenario": file_hash(file)}


def _agent_changes(manifest: Manifest) -> Iterator[str]:
    config = stored_config(manifest.options)
    for name, agent in manifest.agents.items():
        spec = config.agents[name].spec if config and name in config.agents else name
        kind, _, source = (spec or "").partition(":")
        # A function that was passed as an object has no file in its name.
        if kind != "python" or ":" not in source or "code" not in agent.identity:
            continue
        sys.path.append(str(Path.cwd()))  # where it was looked for when it was played
        try:
            with suppress(BadInput):
                if code_digest(source) != agent.identity["code"]:
                    yield f"the code of {name} changed"
        finally:
            sys.path.pop()
