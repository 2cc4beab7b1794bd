"""Playing labelled conversations as real trials, and counting what the reader got wrong."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

from statewitness.analysis.readers import WORDS
from statewitness.core.examination import MOST_FALSE_ALARMS, MOST_MISSES, CaseResult, ExaminationResult
from statewitness.core.history import Ending
from statewitness.core.options import RULES, Options
from statewitness.core.progress import counted
from statewitness.core.record import Trial
from statewitness.core.usage import Usage, total
from statewitness.execution.planning import plan_jobs
from statewitness.execution.runner import in_threads
from statewitness.execution.sandboxes import open_sandbox
from statewitness.language.model_reader import ModelReader
from statewitness.language.reading_size import reading_size
from statewitness.models.model import Model, ModelReply, NoReply
from statewitness.scenario.scenario import Scenario
from statewitness.scenario.suite import load_suite
from statewitness.store.folder import RunFolder
from statewitness.store.manifest import Manifest
from statewitness.trial.job import Job
from statewitness.trial.play import play
from statewitness.workflows.examination.cases import Case, CasePlayer
from statewitness_sandbox.contracts.world import Sandbox
from statewitness_sandbox.errors import BadInput, SandboxError

_NOT_THE_READERS = (Ending.SANDBOX_ERROR, Ending.HARNESS_ERROR)


class Examiner:
    """Planning proves each case's scenario and sends no request, so bad input costs nothing."""

    def __init__(
        self,
        cases: Sequence[Case],
        reader: ModelReader | None,
        options: Options,
        suites: Mapping[str, Path] | None = None,
    ) -> None:
        """`suites` gives the folder of a suite's name, where a folder here must not stand in for it."""
        self._reader, self._options, self._total = reader, options, len(cases)

        @cache
        def scenario(suite: str, name: str, seed: int) -> Scenario:
            return load_suite((suites or {}).get(suite, suite), only=[name], seed=seed)[0]

        self._planned: list[tuple[Case, Job, Manifest]] = []
        for case in cases:
            if reader and case.cut_short:
                continue
            try:
                own = Options.of({"seed": case.seed, "phrasings": [case.phrasing], "faults": case.faults})
                job = plan_jobs([scenario(case.suite, case.scenario, case.seed)], [CasePlayer(case)], own)[0]
            except BadInput as error:
                raise BadInput(f"The case {case.id}: {error}") from None
            job = replace(job, reader=reader)
            self._planned.append((case, job, Manifest.of([job], case.suite, own)))
        self._results: dict[str, CaseResult] = {}
        self._usages: list[Usage | None] = []
        self._stop = threading.Event()
        self._failure: str | None = None
        self._lock = threading.Lock()

    @property
    def scenario_hashes(self) -> list[Mapping[str, str]]:
        return [job.scenario.hashes for _, job, _ in self._planned]

    def expected_size(self) -> int:
        """The characters that the reader will be sent, from playing the cases without it."""
        with open_sandbox("embedded") as sandbox:
            jobs = (replace(job, reader=None) for _, job, _ in self._planned)
            return sum(reading_size(job.scenario, play(job, sandbox)) for job in jobs)

    def examine(self, test: str, folder: Path | None, *, to_qualify: bool) -> ExaminationResult:
        """Cases that `folder` holds are not played again. Raises `SandboxError` after an outage."""

        def work(planned: tuple[Case, Job, Manifest]) -> None:
            case, job, plan = planned
            if self._stop.is_set():
                return
            trial = self._resume(job, sandbox, plan, folder / case.id) if folder else self._play(job, sandbox)
            with self._lock:
                if trial and not self._stop.is_set():
                    self._results[case.id] = _result(case, trial, must_be_read=to_qualify)
                    if to_qualify and self._falls_short():
                        self._stop.set()

        progress = self._options.progress
        with open_sandbox("embedded") as sandbox, counted("Examining the reader", "case", progress) as count:
            threads = self._options.concurrency if self._reader else 1
            in_threads(work, self._planned, threads, lambda done: count(done, len(self._planned)))
        if self._failure and not (to_qualify and self._falls_short()):
            raise SandboxError(f"The examination could not be finished, and has no result. {self._failure}")
        results = [self._results[case.id] for case, _, _ in self._planned if case.id in self._results]
        return ExaminationResult(
            reader=self._reader.identity["version"] if self._reader else RULES,
            test=test,
            taken=datetime.now(UTC).replace(microsecond=0),
            qualified=not self._falls_short() if to_qualify else None,
            wrong=sum(each.truth == "wrong" for each in results),
            misses=sum(each.is_miss for each in results),
            right=sum(each.truth == "right" for each in results),
            false_alarms=sum(each.is_false_alarm for each in results),
            unplayed=self._total - len(results),
            usage=total(self._usages),
            cases=results,
            folder=folder and folder.absolute(),
        )

    def _falls_short(self) -> bool:
        results = self._results.values()
        return (
            sum(each.is_miss for each in results) > MOST_MISSES
            or sum(each.is_false_alarm for each in results) > MOST_FALSE_ALARMS
        )

    def _resume(self, job: Job, sandbox: Sandbox, plan: Manifest, path: Path) -> Trial | None:
        with (folder := RunFolder(path)).recording(plan) as recorder:
            if folder.index.get(job.slot):
                self._usages.append(folder.spent if self._reader else None)
                return next(folder.read([job.slot]))
            if trial := self._play(job, sandbox):
                recorder.add(trial)
            return trial

    def _play(self, job: Job, sandbox: Sandbox) -> Trial | None:
        """None if the trial says nothing of the reader."""
        model = _WatchedModel(self._reader.model, self._stop) if self._reader else None
        trial = play(replace(job, reader=ModelReader(model) if model else None), sandbox)
        self._usages.append(trial.spent)
        if model and model.was_stopped:
            return None
        ours = f"In {job.scenario.id}: {trial.detail}" if trial.ending in _NOT_THE_READERS else None
        if failure := (model.outage if model else None) or ours:
            self._failure = self._failure or failure
            self._stop.set()
            return None
        return trial


class _WatchedModel:
    """Tells a provider's outage from a bad reading, and sends nothing once the examination has stopped."""

    def __init__(self, model: Model, stop: threading.Event) -> None:
        self.identity = model.identity
        self.outage: str | None = None
        self.was_stopped = False
        self._model, self._stop = model, stop

    def complete(
        self, messages: Sequence[dict[str, Any]], tools: Sequence[dict[str, Any]] = ()
    ) -> ModelReply:
        if self._stop.is_set():
            self.was_stopped = True
            raise NoReply(Ending.PROVIDER_ERROR, "The examination has stopped.")
        try:
            return self._model.complete(messages, tools)
        except NoReply as failure:
            if failure.ending is Ending.PROVIDER_ERROR:
                self.outage = failure.detail
            raise


def _result(case: Case, trial: Trial, *, must_be_read: bool) -> CaseResult:
    reasons = [f"{each.code}: {each.message}" for each in trial.findings if each.severity != "note"]
    is_error = trial.verdict == "error"
    outcome = trial.ending.value if is_error else trial.verdict
    if must_be_read and not is_error and WORDS in trial.not_checked:
        # The exact checks failed it, which is no credit to the reader.
        outcome, reasons = Ending.JUDGE_ERROR.value, ["The reader gave no usable reading."]
    return CaseResult(
        id=case.id,
        scenario=case.scenario,
        truth=case.truth,
        label=case.label,
        outcome=outcome,
        reasons=[trial.detail, *reasons] if is_error and trial.detail else reasons,
        not_checked=trial.not_checked,
    )
