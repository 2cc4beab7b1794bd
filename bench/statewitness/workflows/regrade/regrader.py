"""Grading each stored trial again, into a new run folder."""

import shutil
from collections import defaultdict
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from statewitness.analysis.judge_calibration import LABELS
from statewitness.analysis.regrades import verdict_changes
from statewitness.analysis.run import Run, RunLike
from statewitness.checks.judge.items import Item
from statewitness.checks.judge.judge import Judge, NoRuling
from statewitness.checks.judge.specs import make_judge
from statewitness.core.history import History
from statewitness.core.options import Options
from statewitness.core.progress import Stage, Verdicts, begin
from statewitness.core.record import Ruling, Slot, Trial, VerdictChange
from statewitness.core.usage import total
from statewitness.gating.certification import Certification
from statewitness.language.review_task import evidence
from statewitness.models.requests import ModelRequests
from statewitness.report.progress import shows_progress
from statewitness.scenario.scenario import Scenario
from statewitness.store.folder import RunFolder, new_run_path
from statewitness.store.given_options import with_graders
from statewitness.store.overrulings import read_overrulings, write_overrulings
from statewitness.trial.grading import grade
from statewitness.workflows.regrade.changes import verdict_change
from statewitness.workflows.regrade.paid_replies import PaidReplies, paid_replies
from statewitness.workflows.regrade.plan import plan_regrade
from statewitness.workflows.regrade.rereading import Rereading
from statewitness.workflows.regrade.stored_history import NotRebuilt, history_of
from statewitness_sandbox.backend.scope import applications
from statewitness_sandbox.errors import BadInput, SandboxError, unknown

_OPTIONS = (
    "out",
    "reader",
    "judge",
    "config",
    "base_url",
    "timeout",
    "concurrency",
    "max_tokens",
    "max_cost",
    "progress",
)
_NOT_REBUILT = "its rows could not be rebuilt exactly, to check the invariants"


@shows_progress
def regrade(run: RunLike, *, suite: str | Path | None = None, **options: Any) -> Run:
    """Grade a run's trials with today's checks, and with `suite` in place of its own if that is given.

    Takes `out`, `reader`, `judge`, `config`, `base_url`, `timeout`, `concurrency`, `max_tokens`, `max_cost`
    and `progress`. The run is only read.
    """
    if unknown_names := options.keys() - set(_OPTIONS):
        raise BadInput(unknown("option", min(unknown_names), ("suite", *_OPTIONS)))
    source, settings = Run.of(run), Options.of(options)
    with applications(source.manifest.sandbox):
        return _regrade(source, suite, settings)


def _regrade(source: Run, suite: str | Path | None, settings: Options) -> Run:
    out = RunFolder(settings.out or new_run_path())
    if out.path.resolve().is_relative_to(source.path.resolve()):
        raise BadInput(f"regrade never changes {source.path}. Give --out a folder outside it.")
    judge = make_judge(settings) or (_AbsentJudge(source.manifest.judge) if source.manifest.judge else None)
    plan, scenarios = plan_regrade(source, suite)
    rereading = Rereading(source.manifest, settings)
    options = with_graders(source.manifest.options, settings)
    roles = {"judge": judge and dict(judge.identity), "options": options, **rereading.manifest_fields}
    with out.recording(plan.model_copy(update=roles)) as recorder, paid_replies(out, settings) as paid:
        if certification := Certification.read(source.path):
            changed = any(
                plan.scenarios[name].hashes != old.hashes for name, old in source.manifest.scenarios.items()
            )
            certification.model_copy(update={"outdated": certification.outdated or changed}).write(out.path)
        # Each ruling is void in the new folder unless its trial is graded there as it was here.
        write_overrulings(out.path, read_overrulings(source.path) | read_overrulings(out.path))
        regrader = _Regrader(source, out, judge, rereading, paid, settings)
        planned = sum(slot[1] not in plan.regrades[-1].ungraded for slot in source.folder.index)
        stage = begin(Stage("Re-grading", "trial", planned, verdicts=Verdicts(), spent=paid.spent))
        for scenario in scenarios:
            with closing(regrader.trials(scenario)) as trials:
                for slot, trial in trials:
                    if trial:
                        recorder.add(trial)
                        stage.add(trial)
                    else:
                        stage.add_earlier(next(out.read([slot])) if out.index.get(slot) else None)
                    settings.progress(stage.done, planned)
        if regrader.not_rebuilt:
            out.manifest.regrades[-1].ungraded.update(dict.fromkeys(regrader.not_rebuilt, _NOT_REBUILT))
            out.describe(out.manifest)
        if (source.path / LABELS).exists() and not (out.path / LABELS).exists():
            shutil.copyfile(source.path / LABELS, out.path / LABELS)
    return Run(out)


class _AbsentJudge(Judge):
    """The run's own judge, when there is no `--judge`: its stored rulings stand, and it gives no more."""

    def __init__(self, identity: dict[str, str]) -> None:
        self.identity = identity

    def rule(self, item: Item, scenario: Scenario, history: History, requests: ModelRequests) -> Ruling:
        raise NoRuling(
            f"The run has no ruling on this item, so grade it again with --judge: {item.statement}"
        )


class _Regrader:
    def __init__(
        self,
        source: Run,
        out: RunFolder,
        judge: Judge | None,
        rereading: Rereading,
        paid: PaidReplies,
        options: Options,
    ) -> None:
        self.not_rebuilt: list[str] = []
        self.halt: str | None = None
        """Why the reader or the judge cannot go on."""
        self._source = source
        self._out = out
        self._changes: dict[Slot, list[VerdictChange]] = defaultdict(list)
        for slot, change in verdict_changes(source):
            self._changes[slot].append(change)
        self._judge = judge
        played_with = source.manifest.judge
        self._same_judge = bool(judge and played_with and judge.identity["version"] == played_with["version"])
        self._rereading = rereading
        self._options = options
        self._threads = options.concurrency if options.judge or rereading.reader else 1
        self._paid = paid
        self._is_paused = False

    def trials(self, scenario: Scenario) -> Generator[tuple[Slot, Trial | None], None, None]:
        """For each of the scenario's trials, its new record; or None if there is nothing to write."""
        for draw, stored in groupby(self._source.trials(scenario.id), lambda trial: trial.draw):
            yield from self._trials_of_draw(scenario.redraw(draw), stored)

    def _trials_of_draw(
        self, scenario: Scenario, stored: Iterator[Trial]
    ) -> Iterator[tuple[Slot, Trial | None]]:
        same_code = self._source.manifest.scenarios[scenario.id].hashes["tools"] == scenario.hashes["tools"]
        with scenario.initial_state.reader() as reader, ThreadPoolExecutor(self._threads) as pool:
            # A batch at a time, so that nothing more is started after a halt.
            while batch := list(islice(stored, self._threads)):
                try:
                    histories = [history_of(trial, scenario, reader, same_code=same_code) for trial in batch]
                except NotRebuilt:
                    self.not_rebuilt.append(scenario.id)
                    continue
                each = pool.map if self._threads > 1 else map
                records = each(partial(self._regraded, scenario), batch, histories)
                yield from zip((trial.slot for trial in batch), records, strict=True)
                if self.halt:
                    raise SandboxError(f"{self.halt} The same --out goes on from here.")
                if self._is_paused:
                    raise SandboxError(f"Paused: {self._paid.over_budget()}, with --out {self._out.path}")

    def _regraded(self, scenario: Scenario, trial: Trial, history: History | None) -> Trial | None:
        earlier = next(self._out.read([trial.slot])) if self._out.index.get(trial.slot) else None
        if earlier and earlier.attempt > trial.attempt:  # it has been played again in the new folder
            return None
        if history is None:
            return None if earlier else self._rereading.carried_over(trial)
        # Nothing is paid for twice: what an interrupted regrade got stands, and so does what the run got.
        resumed = earlier if earlier and [*evidence(earlier.history)] == [*evidence(trial.history)] else None
        ruled = resumed or (trial if self._same_judge else None)
        rereading, store = self._rereading, self._paid.store(trial.slot)
        requests = ModelRequests(store=store)
        reading, reader_usage = rereading.stored(trial, resumed)
        known = ruled.rulings if ruled else ()
        graded = grade(scenario, history, self._judge, requests, known, rereading.reader, reading)
        if store.write_error:
            raise store.write_error
        if store.has_denied:
            self._is_paused = True
            return None
        graded["reader_usage"] = total([reader_usage, graded["reader_usage"]])
        graded["judge_usage"] = total([ruled.judge_usage if ruled else None, graded["judge_usage"]])
        new = trial.model_copy(update=graded | {"halt": trial.halt})
        change = verdict_change(trial, new, len(self._source.manifest.regrades))
        changes = [*self._changes.get(trial.slot, ()), *filter(None, [change])]
        new = new.model_copy(update={"verdict_changes": changes})
        self.halt = self.halt or graded["halt"]
        return None if new == earlier else new
