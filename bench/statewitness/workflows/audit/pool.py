"""Sharing a suite's files among this process and others. The results do not depend on who audits which."""

import threading
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Self

from statewitness.workflows.audit.check_auditor import WrongAgent
from statewitness.workflows.audit.file_auditor import FileResult, FileTask
from statewitness.workflows.audit.process import AuditProcess

AuditFile = Callable[[FileTask, Collection[WrongAgent]], FileResult]


class AuditPool:
    """A context manager. Its processes get ready at once, while this one reads the suite."""

    def __init__(self, processes: int, seeds: Sequence[int], paths: Sequence[Path]) -> None:
        self._tasks: Sequence[FileTask] = ()
        self._waiting: list[int] = []
        self._results: dict[int, FileResult] = {}
        self._lent = 0
        self._started = False
        self._changed = threading.Condition()
        self._processes = [AuditProcess() for _ in range(processes)]
        self._threads = [
            threading.Thread(target=self._feed, args=(process, seeds, paths[0]), daemon=True)
            for process in self._processes
        ]
        for thread in self._threads:
            thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._waiting, self._started = [], True
            self._changed.notify_all()
        for process, thread in zip(self._processes, self._threads, strict=True):
            process.kill()
            thread.join()
            process.close()

    def run(
        self,
        tasks: Sequence[FileTask],
        audit_here: AuditFile,
        progress: Callable[[int, int], None],
        *,
        share: bool,
    ) -> list[FileResult]:
        order = list(range(len(tasks)))
        with self._changed:
            self._tasks = tasks
            if share and self._processes:
                # The first plays most of what a domain needs once. Then the longest, to end together.
                order[1:] = sorted(order[1:], key=lambda index: -tasks[index].path.stat().st_size)
                self._started = True
            self._waiting = order[::-1]
            self._changed.notify_all()
        reported = 0
        while reported < len(tasks):
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or not self._lent)
                taken = self._take()
            if taken:
                index, played = taken
                result = audit_here(tasks[index], played)
                with self._changed:
                    self._results[index] = result
            while reported < len(self._results):
                reported += 1
                progress(reported, len(tasks))
        return [self._results[index] for index in range(len(tasks))]

    def _take(self) -> tuple[int, set[WrongAgent]] | None:
        """The next task, and the wrong agents that tasks before it in the suite have played."""
        if not self._waiting:
            return None
        index = self._waiting.pop()
        earlier = (result for other, result in self._results.items() if other < index)
        return index, {each for result in earlier for probe in result.probes for each in probe.wrong_agents}

    def _feed(self, process: AuditProcess, seeds: Sequence[int], first: Path) -> None:
        is_usable = process.prepare(seeds, first)
        while is_usable:
            with self._changed:
                self._changed.wait_for(lambda: self._started)
                if not (taken := self._take()):
                    return
                self._lent += 1
            (index, played), result = taken, None
            try:
                result = process.audit(self._tasks[index], played)
            finally:
                with self._changed:
                    self._lent -= 1
                    if result:
                        self._results[index] = result
                    else:
                        self._waiting.append(index)
                    self._changed.notify_all()
            is_usable = result is not None
