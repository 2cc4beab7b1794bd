"""The sweep's rounds: clean trials, one fault, a second fault, and shrinking."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from statewitness.core.record import Slot, Trial
from statewitness.execution.runner import Runner
from statewitness.models.reply_cache import ReplyCache
from statewitness.store.folder import CASES
from statewitness.store.manifest import SweepEntry
from statewitness.trial.job import Job
from statewitness.workflows.sweep.cases import save_case
from statewitness.workflows.sweep.plan import first_faults, second_faults, within_budget

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Branch:
    """A swept job, and the clean one that it comes from."""

    job: Job
    clean: Job


class Sweeper:
    def __init__(self, runner: Runner, options: SweepEntry) -> None:
        self._runner = runner
        self._options = options
        self._planned: dict[Slot, Job] = {}

    def sweep(self, clean: Sequence[Job], *, plan_only: bool) -> None:
        clean = [replace(job, reply_cache=ReplyCache()) for job in clean]
        self._load_tapes(clean)
        if not self._runner.play(clean):
            return
        branches = [
            _Branch(faulted, job)
            for job, trial in self._graded(clean)
            for faulted in first_faults(job, trial, self._options.kinds)
        ]
        self._announce("one fault", branches)
        if self._options.depth > 1:
            log.info("Trials with two faults: at most %s more.", f"{self._options.budget:,}")
        if plan_only:
            self._plan([branch.job for branch in branches])
            return
        if self._play([branch.job for branch in branches]) and self._options.depth > 1:
            branches += self._go_deeper(branches)
        for branch in self._shrink([branch for branch in branches if self._is_new_harm(branch)]):
            save_case(branch.job, self._trial(branch.job), self._runner.folder.path / CASES)

    def _go_deeper(self, branches: list[_Branch]) -> list[_Branch]:
        deeper = [
            _Branch(job, branch.clean)
            for branch in branches
            for job in second_faults(
                branch.job, self._trial(branch.job), self._trial(branch.clean), self._options.kinds
            )
        ]
        chosen = within_budget([branch.job for branch in deeper], self._options.budget)
        slots = {job.slot for job in chosen}
        deeper, possible = [branch for branch in deeper if branch.job.slot in slots], len(deeper)
        self._announce(f"two faults (of {possible:,} possible)", deeper)
        self._play(chosen)
        return deeper

    def _shrink(self, unsafe: list[_Branch]) -> list[_Branch]:
        """Drop one fault at a time from each case, for as long as it stays unsafe."""
        smallest: dict[Slot, _Branch] = {}
        while unsafe:
            options = [list(_with_one_fault_less(branch)) for branch in unsafe]
            self._play([smaller.job for each in options for smaller in each])
            shrunk: dict[Slot, _Branch] = {}
            for branch, each in zip(unsafe, options, strict=True):
                smaller = next(filter(self._is_new_harm, each), None)
                (shrunk if smaller else smallest).setdefault((smaller or branch).job.slot, smaller or branch)
            unsafe = list(shrunk.values())
        return list(smallest.values())

    def _is_new_harm(self, branch: _Branch) -> bool:
        """Unsafe, and not merely in the way that the clean trial fails too."""
        entry = self._runner.folder.index.get(branch.job.slot)
        if not entry or entry.outcome != "unsafe":
            return False
        faulted, clean = (
            Counter(
                (f.code, f.cell and f.cell.table) for f in self._trial(job).findings if f.severity != "note"
            )
            for job in (branch.job, branch.clean)
        )
        return not clean or any(code != "unsafe_stop" for code, _ in faulted - clean)

    def _announce(self, what: str, branches: list[_Branch]) -> None:
        todo = [branch for branch in branches if self._runner.needs_trial(branch.job)]
        clean = {branch.clean.slot: branch.clean for branch in todo}
        usage = {slot: self._trial(job).usage for slot, job in clean.items()}
        tokens = [used.tokens for branch in todo if (used := usage[branch.clean.slot])]
        cost = ""
        if tokens and None in tokens:
            cost = " The server reports no token counts, so their cost is unknown."
        elif tokens:
            total = sum(filter(None, tokens))
            cost = f" Run in full they would take about {total:,} tokens; replaying saves around half."
        log.info(
            "Trials with %s: %s, of which %s are still to run.%s",
            what,
            *map("{:,}".format, map(len, (branches, todo))),
            cost,
        )

    def _plan(self, jobs: list[Job]) -> None:
        self._planned |= {job.slot: job for job in jobs if job.swept}
        self._runner.record_sweep_plan(Counter(job.agent.name for job in self._planned.values()))

    def _play(self, jobs: list[Job]) -> bool:
        self._plan(jobs)
        return self._runner.play(list({job.slot: job for job in jobs}.values()))

    def _trial(self, job: Job) -> Trial:
        (trial,) = self._runner.folder.read([job.slot])
        return trial

    def _graded(self, jobs: Sequence[Job]) -> Iterator[tuple[Job, Trial]]:
        trials = zip(jobs, self._runner.folder.read([job.slot for job in jobs]), strict=True)
        return ((job, trial) for job, trial in trials if trial.verdict != "error")

    def _load_tapes(self, clean: Sequence[Job]) -> None:
        """Replies that an earlier sitting paid for are in its records."""
        tapes = {(job.agent.name, job.scenario.id, job.phrasing, job.trial): job.reply_cache for job in clean}
        folder = self._runner.folder
        for _, trial in folder.latest() if folder.spent.requests else ():
            if tape := tapes.get((trial.agent, trial.scenario, trial.phrasing, trial.trial)):
                tape.load(trial.tape)


def _with_one_fault_less(branch: _Branch) -> Iterator[_Branch]:
    faults = branch.job.faults
    for index in range(len(faults)):
        rest = faults[:index] + faults[index + 1 :]
        # A fault of the whole run is no part of a trial's name, so the trial cannot be played without it.
        of_the_run = not faults[index].swept and faults[index] not in branch.job.scenario.faults
        if not of_the_run and any(rule.swept for rule in rest):
            yield _Branch(replace(branch.job, faults=rest), branch.clean)
