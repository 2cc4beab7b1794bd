"""A process that audits scenario files, one at a time. It exits when its stdin closes.

A pool from `concurrent.futures` would either fork a process that has threads, or run the user's script again.
"""

import os
import pickle
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from statewitness.core.garbage import collect_garbage_less_often
from statewitness.execution.process import start_module, take_pipes
from statewitness.scenario.scenario import Scenario
from statewitness.workflows.audit.check_auditor import WrongAgent
from statewitness.workflows.audit.file_auditor import FileResult, FileTask, SeededFiles, audit_file
from statewitness_sandbox.embedded import Embedded


class AuditProcess:
    def __init__(self) -> None:
        self._process = start_module(__name__)

    def prepare(self, seeds: Sequence[int], first: Path) -> bool:
        """Waits until it has read that file, and so made its background. False if it has died."""
        return bool(self._ask((seeds, first)))

    def audit(self, task: FileTask, played: Collection[WrongAgent]) -> FileResult | None:
        """None if the process has died, or reads the file otherwise than we did."""
        result: FileResult | None = self._ask((task, played))
        return result

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        with suppress(OSError), self._process:
            self.kill()

    def _ask(self, request: object) -> Any:
        assert self._process.stdin and self._process.stdout
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            pickle.dump(request, self._process.stdin)
            self._process.stdin.flush()
            return pickle.load(self._process.stdout)
        return None


def _serve() -> None:
    collect_garbage_less_often()
    requests, results = take_pipes()

    def send(result: object) -> None:
        pickle.dump(result, results)
        results.flush()

    seeds, first = pickle.load(requests)
    files, sandbox = SeededFiles(seeds), Embedded()
    send(bool(files.scenarios(first)))
    while True:
        task, played = pickle.load(requests)
        scenario = files.read(task.path)[0]
        is_same = isinstance(scenario, Scenario) and scenario.hashes == task.hashes
        send(audit_file(task, played, files, sandbox) if is_same else None)


if __name__ == "__main__":
    try:
        _serve()
    finally:
        os._exit(0)  # whatever went wrong, the audit does this file itself, and reports it
