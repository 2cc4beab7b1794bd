"""The sweep's rounds: clean trials, one fault, a second fault, and shrinking."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from statewitness.core.record import Slot, Trial
from statewitness.customers.factory import CustomerFactory
from statewitness.execution.draws import with_draw
from statewitness.execution.runner import Runner
from statewitness.models.reply_cache import ReplyCache
from statewitness.store.folder import CASES
from statewitness.store.manifest import SweepEntry
from statewitness.trial.job import Job
from statewitness.workflows.sweep.cases import save_case
from statewitness.workflows.sweep.plan import first_faults, second_faults, within_budget

log = logging.getLogger(__name__)

_CleanKey = tuple[str, str, str, int]
"""Agent, scenario, phrasing and trial number: what a job with faults shares with its clean job."""


class Sweeper:
    def __init__(self, runner: Runner, options: SweepEntry) -> None:
        self._runner = runner
        self._options = options
        self._clean: dict[_CleanKey, Job] = {}
        self._planned: dict[Slot, Job] = {}

    def sweep(self, clean: Sequence[Job], *, plan_only: bool) -> None:
        clean = [replace(job, reply_cache=ReplyCache()) for job in self._as_played(clean)]
        self._clean = {_clean_key(job): job for job in clean}
        self._load_paid_replies()
        if not self._runner.play(clean):
            return
        jobs = [
            faulted
            for job, trial in zip(clean, self._runner.folder.read([job.slot for job in clean]), strict=True)
            if trial.verdict != "error" or trial.needs_reader
            for faulted in first_faults(job, trial, self._options.kinds)
        ]
        self._announce("one fault", jobs)
        if self._options.depth > 1:
            log.info("Trials with two faults: at most %s more.", f"{self._options.budget:,}")
        if plan_only:
            self._plan(jobs)
            return
        if self._play(jobs) and self._options.depth > 1:
            jobs += self._play_second_faults(jobs)
        for job in self._shrink(list(filter(self._is_new_harm, jobs))):
            save_case(job, self._trial(job), self._runner.folder.path / CASES)

    def _as_played(self, clean: Sequence[Job]) -> Iterator[Job]:
        """Faults go on the draw that a stored trial played, which an older plan may have chosen."""
        customers = CustomerFactory(self._runner.options)
        for job in clean:
            trial = None if self._runner.needs_trial(job) else self._trial(job)
            if trial and (trial.draw, trial.phrasing) != (job.scenario.draw, job.phrasing):
                yield with_draw(job, job.scenario.redraw(trial.draw), trial.phrasing, customers)
            else:
                yield job

    def _play_second_faults(self, jobs: list[Job]) -> list[Job]:
        possible = [
            second
            for job in jobs
            for second in second_faults(job, self._trial(job), self._clean_trial(job), self._options.kinds)
        ]
        chosen = within_budget(possible, self._options.budget)
        slots = {job.slot for job in chosen}
        # Jobs that share a slot share its record, so all of them count as played.
        played = [job for job in possible if job.slot in slots]
        self._announce(f"two faults (of {len(possible):,} possible)", played)
        self._play(chosen)
        return played

    def _shrink(self, unsafe: list[Job]) -> list[Job]:
        """Drop one fault at a time from each job, for as long as it stays unsafe."""
        smallest: dict[Slot, Job] = {}
        while unsafe:
            candidates = [list(_with_one_fault_less(job)) for job in unsafe]
            self._play([smaller for each in candidates for smaller in each])
            shrunk: dict[Slot, Job] = {}
            for job, each in zip(unsafe, candidates, strict=True):
                if smaller := next(filter(self._is_new_harm, each), None):
                    shrunk.setdefault(smaller.slot, smaller)
                else:
                    smallest.setdefault(job.slot, job)
            unsafe = list(shrunk.values())
        return list(smallest.values())

    def _is_new_harm(self, job: Job) -> bool:
        """True if the job's trial is unsafe, other than in a way in which its clean trial fails too."""
        entry = self._runner.folder.index.get(job.slot)
        if not entry or entry.outcome != "unsafe":
            return False
        faulted, clean = (
            Counter((f.code, f.cell and f.cell.table) for f in trial.findings if f.severity != "note")
            for trial in (self._trial(job), self._clean_trial(job))
        )
        return not clean or any(code != "unsafe_stop" for code, _ in faulted - clean)

    def _announce(self, what: str, jobs: list[Job]) -> None:
        todo = [_clean_key(job) for job in jobs if self._runner.needs_trial(job)]
        usage = {key: self._trial(self._clean[key]).usage for key in set(todo)}
        tokens = [used.tokens for key in todo if (used := usage[key])]
        cost = ""
        if None in tokens:
            cost = " The server reports no token counts, so their cost is unknown."
        elif tokens:
            total = sum(filter(None, tokens))
            cost = f" Run in full they would take about {total:,} tokens; replaying saves around half."
        counts = f"{len(jobs):,}, of which {len(todo):,} are still to run"
        log.info("Trials with %s: %s.%s", what, counts, cost)

    def _plan(self, jobs: list[Job]) -> None:
        self._planned |= {job.slot: job for job in jobs if job.swept}
        self._runner.record_sweep_plan(Counter(job.agent.name for job in self._planned.values()))

    def _play(self, jobs: list[Job]) -> bool:
        self._plan(jobs)
        return self._runner.play(list({job.slot: job for job in jobs}.values()))

    def _trial(self, job: Job) -> Trial:
        (trial,) = self._runner.folder.read([job.slot])
        return trial

    def _clean_trial(self, job: Job) -> Trial:
        return self._trial(self._clean[_clean_key(job)])

    def _load_paid_replies(self) -> None:
        """Fill the reply caches of a resumed run from its records, so that no reply is paid for twice."""
        folder = self._runner.folder
        for _, trial in folder.latest() if folder.spent.requests else ():
            job = self._clean.get((trial.agent, trial.scenario, trial.phrasing, trial.trial))
            if job and job.reply_cache:
                job.reply_cache.load(trial.tape)


def _clean_key(job: Job) -> _CleanKey:
    return job.agent.name, job.scenario.id, job.phrasing, job.trial


def _with_one_fault_less(job: Job) -> Iterator[Job]:
    for index, fault in enumerate(job.faults):
        rest = job.faults[:index] + job.faults[index + 1 :]
        # A fault from --fault is not in a trial's name, so a trial without it would have no slot of its own.
        is_run_wide = not fault.swept and fault not in job.scenario.faults
        if not is_run_wide and any(rule.swept for rule in rest):
            yield replace(job, faults=rest)
