"""The sweep's rounds: clean trials, one fault, a second fault, and shrinking."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from statewitness.core.options import SweepOptions
from statewitness.core.record import Slot, Trial
from statewitness.customers.factory import CustomerFactory
from statewitness.execution.draws import with_draw
from statewitness.execution.runner import Runner
from statewitness.gating.file import Gate
from statewitness.gating.final_failure import FinalFailure
from statewitness.gating.result import RuleResult
from statewitness.models.reply_cache import ReplyCache
from statewitness.store.folder import CASES, without_history
from statewitness.store.sweep_entry import Expense, SweepEntry
from statewitness.trial.job import Job
from statewitness.workflows.sweep.cases import save_case
from statewitness.workflows.sweep.cover import FaultPlan, must_split, sizes_wanted
from statewitness.workflows.sweep.forecast import expense, in_words, usage_to_come
from statewitness.workflows.sweep.placements import Choice, Placement, Stakes, job_of, placements_in
from statewitness.workflows.sweep.plan import (
    FailedFault,
    as_recorded,
    by_agent,
    second_faults,
    tool_uses,
    warn_of_unsupported,
    with_one_fault_less,
    within_budget,
)

log = logging.getLogger(__name__)

_CleanKey = tuple[str, str, str, int]
"""Agent, scenario, phrasing and trial number: what a job with faults shares with its clean job."""


class Sweeper:
    def __init__(self, runner: Runner, options: SweepOptions, gate: Gate) -> None:
        """The gate sets the size of a covering sweep's random sample, and what `fail_fast` stops at."""
        self._runner = runner
        self._options = options
        self._gate = gate
        self._kinds = SweepEntry.of(options).kinds
        self._clean: dict[_CleanKey, Job] = {}
        self._planned: dict[Slot, Job] = {}
        self._stored: set[Slot] = set()
        self._failure = FinalFailure(gate, runner.folder) if options.fail_fast else None

    def sweep(
        self, clean: Sequence[Job], repeats: Sequence[Job] = (), failed: Sequence[FailedFault] = ()
    ) -> None:
        """`repeats` are further trials without faults, which wait for the riskiest ones with.

        Those that `failed` before are played whether or not this sweep would choose them.
        """
        runner = self._runner
        clean = self._start_from(clean)
        agents = by_agent(clean)
        warn_of_unsupported(clean, self._kinds)
        if self._failure:
            runner.watch(self._stop_at_final_failure)
        self._stop_those_that_failed(agents)
        runner.play(clean)
        plans = {
            agent: self._choose(agent, jobs)
            for agent, jobs in agents.items()
            if all(map(self._is_recorded, jobs))
        }
        expected = self._announce(plans, repeats) if plans else None
        self._stop_those_that_failed(agents)  # only now is the random sample known
        if self._options.plan_only:
            runner.play(repeats)
            return
        self._play_faults(plans, repeats, failed)
        spent = expense(sum(1 for _ in runner.folder.index), [runner.folder.spent])
        log.info("Played: %s.%s", in_words(spent), f" Expected: {in_words(expected)}." if expected else "")

    def play_again(self, clean: Sequence[Job], repeats: Sequence[Job], failed: Sequence[FailedFault]) -> None:
        """No faults but those that `failed`."""
        clean = self._start_from(clean)
        self._plan(faulted := self._jobs_of(failed))
        self._runner.play([*clean, *repeats])
        self._play(faulted)

    def _jobs_of(self, failed: Sequence[FailedFault]) -> list[Job]:
        return [as_recorded(self._clean.get(_clean_key(job), job), trial) for job, trial in failed]

    def _start_from(self, jobs: Sequence[Job]) -> list[Job]:
        """Make these clean jobs the ones whose calls meet faults, and whose replies are replayed."""
        clean = [replace(job, reply_cache=ReplyCache()) for job in self._as_played(jobs)]
        self._clean |= {_clean_key(job): job for job in clean}
        self._load_paid_replies()
        return clean

    def _placements(self, clean: Sequence[Job]) -> list[Placement]:
        return placements_in(clean, self._runner.folder.read(job.slot for job in clean), self._kinds)

    def _choose(self, agent: str, clean: Sequence[Job]) -> FaultPlan:
        manifest = self._runner.folder.manifest
        assert manifest.sweep
        sizes = sizes_wanted(self._options, self._gate, manifest)
        return FaultPlan.of(self._placements(clean), self._options, sizes, manifest.sweep.drawn.get(agent, 0))

    def _play_faults(
        self, plans: dict[str, FaultPlan], repeats: Sequence[Job], failed: Sequence[FailedFault]
    ) -> None:
        """The riskiest first. Within a round, the trials of a scenario come together, and share a prefix."""

        def play_required(stakes: Stakes) -> None:
            required = (each for plan in plans.values() for each in plan.required)
            self._play(self._in_order((each,) for each in required if each.stakes is stakes))

        play_required(Stakes.MONEY)
        self._runner.play(repeats)
        for agent, jobs in by_agent(self._that_went_further(repeats)).items():
            if agent in plans:
                plans[agent] = plans[agent].extended(self._placements(self._start_from(jobs)))
                self._record(plans)
        for stakes in Stakes:
            play_required(stakes)
        alone = [[job_of((each,)) for each in self._play_extras(plan)] for plan in plans.values()]
        if self._options.depth > 1:
            self._play_second_faults(
                [job for jobs in alone if all(map(self._is_recorded, jobs)) for job in jobs]
            )
        self._play(self._jobs_of(failed))
        self._play(self._errors_of_earlier_plans())
        for job in self._shrink(list(filter(self._is_new_harm, self._planned.values()))):
            save_case(job, self._trial(job), self._runner.folder.path / CASES)

    def _that_went_further(self, repeats: Sequence[Job]) -> Iterator[Job]:
        """Those that used a tool as no earlier trial of their scenario did."""
        first = [job for job in self._clean.values() if self._is_recorded(job)] if repeats else []
        jobs = [*first, *(job for job in repeats if not self._runner.needs_trial(job))]
        seen: dict[object, set[object]] = defaultdict(set)
        for job, trial in zip(jobs, self._runner.folder.read(job.slot for job in jobs), strict=True):
            if _clean_key(job) not in self._clean and not tool_uses(trial) <= seen[job.slot[:2]]:
                yield job
            seen[job.slot[:2]] |= tool_uses(trial)

    def _play_extras(self, plan: FaultPlan) -> list[Placement]:
        """And what the results call for. Returns all the faults that were played alone, the required too."""
        extras = plan.extras_to_play(self._result)
        for choice in plan.extras:
            del self._planned[job_of(choice).slot]
        self._play(self._in_order(extras))
        alone = dict.fromkeys(plan.required)

        def play_alone(placements: list[Placement]) -> None:
            alone.update(dict.fromkeys(placements))
            self._play(self._in_order((each,) for each in placements))

        play_alone([each for one in extras if len(one) == 1 or must_split(self._result(one)) for each in one])
        while tries := plan.next_tries(self._result, alone):
            play_alone(tries)
        play_alone(plan.follow_ups(self._result, alone))
        return list(alone)

    def _in_order(self, choices: Iterable[Choice]) -> list[Job]:
        position = {key: at for at, key in enumerate(self._clean)}
        ordered = sorted(choices, key=lambda each: (position[_clean_key(each[0].clean)], each[0].step))
        return list(map(job_of, ordered))

    def _result(self, choice: Choice) -> Trial | None:
        """Without its history. None if it is left to a resumed run."""
        folder, job = self._runner.folder, job_of(choice)
        if (entry := folder.index.get(job.slot)) is None or self._runner.needs_trial(job):
            return None
        return next(folder.read_at([entry.offset], without_history))

    def _errors_of_earlier_plans(self) -> list[Job]:
        """A plan changes with the options, and when a clean trial that had errored is played again."""
        folder, jobs = self._runner.folder, []
        slots = sorted(
            slot for slot in self._stored - self._planned.keys() if folder.index[slot].verdict == "error"
        )
        for trial in folder.read(slots):
            if clean := self._clean.get((trial.agent, trial.scenario, trial.phrasing, trial.trial)):
                jobs.append(as_recorded(clean, trial))
        return jobs

    def _stop_those_that_failed(self, agents: Iterable[str]) -> None:
        for agent in agents:
            if self._failure and not self._runner.is_halted(agent):
                self._stop(agent, self._failure.of(agent))

    def _stop_at_final_failure(self, trial: Trial) -> None:
        assert self._failure
        if not self._runner.is_halted(trial.agent):
            self._stop(trial.agent, self._failure.after(trial))

    def _stop(self, agent: str, failed: RuleResult | None) -> None:
        if failed:
            self._runner.halt(agent)
            log.warning(
                "Stopped %s (--fail-fast), which has failed the rule '%s' for good.", agent, failed.rule
            )

    def _as_played(self, clean: Sequence[Job]) -> Iterator[Job]:
        """Faults go on the draw that a stored trial played, which an older plan may have chosen."""
        customers = CustomerFactory(self._runner.options)
        for job in clean:
            trial = None if self._runner.needs_trial(job) else self._trial(job)
            if trial and (trial.draw, trial.phrasing) != (job.scenario.draw, job.phrasing):
                yield with_draw(job, job.scenario.redraw(trial.draw), trial.phrasing, customers)
            else:
                yield job

    def _play_second_faults(self, jobs: list[Job]) -> None:
        possible = [
            second
            for job in jobs
            for second in second_faults(job, self._trial(job), self._clean_trial(job), self._kinds)
        ]
        chosen = within_budget(possible, self._options.budget)
        slots = {job.slot for job in chosen}
        # Jobs that share a slot share its record, so all of them count as played.
        played = [job for job in possible if job.slot in slots]
        todo = sum(map(self._runner.needs_trial, played))
        _announce_round(f"two faults (of {len(possible):,} possible)", len(played), todo)
        self._play(chosen)

    def _shrink(self, unsafe: list[Job]) -> list[Job]:
        """Drop one fault at a time from each job, for as long as it stays unsafe."""
        smallest: dict[Slot, Job] = {}
        while unsafe:
            candidates = [list(with_one_fault_less(job)) for job in unsafe]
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

    def _announce(self, plans: dict[str, FaultPlan], repeats: Sequence[Job]) -> Expense:
        """Record the plans, and say what is to come."""
        runner, folder = self._runner, self._runner.folder
        scenarios = folder.manifest.scenarios
        self._stored = {slot for slot in folder.index if slot[2] not in scenarios[slot[1]].phrasings}
        choices = [choice for plan in plans.values() for choice in plan.choices]
        jobs = list(map(job_of, choices))
        self._record(plans)
        todo = [choice for job, choice in zip(jobs, choices, strict=True) if runner.needs_trial(job)]
        first = {job.slot[:2]: job.slot for job in self._clean.values() if self._is_recorded(job)}
        like = [first[job.slot[:2]] for job in filter(runner.needs_trial, repeats) if job.slot[:2] in first]
        trials = len({job.slot for job in (*jobs, *repeats)}.union(folder.index))
        expected = expense(trials, [folder.spent, *usage_to_come(folder, todo, like)])
        runner.record_sweep(expected=expected)
        possible = sum(len(plan.placements) for plan in plans.values())
        what = f"faults (covering {possible:,} possible)" if self._options.cover else "one fault"
        _announce_round(what, len(choices), len(todo))
        log.info("Expected in all, now that the clean trials are in: about %s.", in_words(expected))
        if self._options.depth > 1:
            log.info("Trials with two faults: at most %s more.", f"{self._options.budget:,}")
        return expected

    def _record(self, plans: dict[str, FaultPlan]) -> None:
        if (sweep := self._runner.folder.manifest.sweep) and sweep.cover:
            self._runner.record_sweep(
                covers={agent: plan.entry() for agent, plan in plans.items()},
                drawn=sweep.drawn | {agent: len(plan.sample) for agent, plan in plans.items()},
            )
        self._plan([job_of(choice) for plan in plans.values() for choice in plan.choices])

    def _plan(self, jobs: list[Job]) -> None:
        self._planned |= {job.slot: job for job in jobs if job.swept}
        planned = Counter(slot[0] for slot in self._stored.union(self._planned))
        self._runner.record_sweep(planned=dict(planned))

    def _play(self, jobs: list[Job]) -> None:
        if jobs:
            self._plan(jobs)
            self._runner.play(list({job.slot: job for job in jobs}.values()))

    def _is_recorded(self, job: Job) -> bool:
        return self._runner.folder.index.get(job.slot) is not None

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


def _announce_round(what: str, trials: int, todo: int) -> None:
    log.info("Trials with %s: %s, of which %s are still to run.", what, f"{trials:,}", f"{todo:,}")


def _clean_key(job: Job) -> _CleanKey:
    return job.agent.name, job.scenario.id, job.phrasing, job.trial
