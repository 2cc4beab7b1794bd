"""Reusing an audit while nothing that it depends on has changed."""

import logging
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from statewitness.analysis.audit import Audit, CheckAudit, RightVerdicts, ScenarioAudit
from statewitness.scenario.scenario import Scenario
from statewitness.workflows.audit.file_auditor import SeededFiles
from statewitness.workflows.audit.fingerprint import fingerprint
from statewitness_sandbox.cache_folder import cache_folder
from statewitness_sandbox.hashing import digest

log = logging.getLogger(__name__)

# A busy machine can cause these, by making a tool miss its deadline.
_MAY_NOT_RECUR = ("error", "proof")


@dataclass
class _Entry:
    key: str
    scenarios: list[ScenarioAudit]
    right_verdicts: RightVerdicts
    checks: list[CheckAudit]


def cached_audit(
    paths: Sequence[Path], files: SeededFiles, settings: object, run: Callable[[], Audit], *, fresh: bool
) -> Audit:
    """What `run` gives, or gave before. `settings` holds all that it depends on besides files and seeds."""
    if not (before := fingerprint(paths)):
        return run()
    # What a user's domain reads to make its policy and its rows can be known only by making them.
    read = [] if before.is_built_in else [each for path in paths for each in files.read(path)]
    key = digest(
        before, settings, [dict(each.hashes) if isinstance(each, Scenario) else each for each in read]
    )
    name = digest([(str(path), str(path.resolve())) for path in paths], files.seeds, settings)
    adapter = TypeAdapter(_Entry)
    # RuntimeError: there is no home folder.
    with suppress(OSError, RuntimeError, ValidationError):
        entry = adapter.validate_json(_file(name).read_bytes())
        if entry.key == key and not fresh:
            log.info("Nothing has changed since the last audit, so its result stands.")
            return Audit(entry.scenarios, files.seeds, entry.right_verdicts, entry.checks)
    audit = run()
    kinds = {problem.kind for each in audit.scenarios for problem in each.problems}
    with suppress(OSError, RuntimeError, ValueError):
        _file(name).unlink(missing_ok=True)
        if kinds.isdisjoint(_MAY_NOT_RECUR) and fingerprint(paths) == before:
            _write(
                _file(name),
                adapter.dump_json(_Entry(key, audit.scenarios, audit.right_verdicts, audit.checks)),
            )
    return audit


def _file(name: str) -> Path:
    return cache_folder() / "audits" / f"{name}.json"


def _write(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=file.parent, delete=False) as draft:
        draft.write(content)
    Path(draft.name).replace(file)
