"""Saying what a sweep should cost before it is paid for, and afterwards what it did cost."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from statewitness.agents.reference import Reference
from statewitness.analysis.wording import several
from statewitness.core.options import SweepOptions
from statewitness.core.record import Slot, Trial
from statewitness.core.usage import Usage, total
from statewitness.customers.factory import rule_customer
from statewitness.execution.sandboxes import open_sandbox
from statewitness.gating.file import Gate
from statewitness.gating.sample_size import SampleSize
from statewitness.language.reading_size import reading_size
from statewitness.models.estimate import tokens_and_money
from statewitness.models.specs import prices_of
from statewitness.store.folder import MANIFEST, RunFolder
from statewitness.store.manifest import Manifest
from statewitness.store.sweep_entry import Expense, SweepEntry
from statewitness.trial.job import Job
from statewitness.trial.play import play
from statewitness.workflows.sweep.cover import FaultPlan, sizes_wanted
from statewitness.workflows.sweep.placements import Choice, cost_of, placements_in
from statewitness.workflows.sweep.plan import by_agent

log = logging.getLogger(__name__)


def solution_trials(clean: Sequence[Job]) -> Iterator[Trial]:
    """What the clean trials would be like if the agent played as `reference` does. They cost nothing."""
    with open_sandbox("embedded") as sandbox:
        for job in clean:
            customer = rule_customer(job.scenario, phrasing=job.phrasing)
            free = Job(job.scenario, Reference(), customer, faults=job.faults, phrasing=job.phrasing)
            yield play(replace(free, toolbox=job.toolbox), sandbox)
            sandbox.release(job.scenario.initial_state)


def announce_guesses(
    clean: Sequence[Job], repeats: Sequence[Job], options: SweepOptions, gate: Gate, manifest: Manifest
) -> None:
    """Before anything is spent, for each agent that may cost something and has no trial yet."""
    index = RunFolder(options.out).index if options.out and (options.out / MANIFEST).is_file() else None
    begun = {slot[0] for slot in index if index[slot].verdict != "error"} if index else set()
    for name, jobs in by_agent(clean).items():
        if name not in begun and (jobs[0].reader or not jobs[0].agent.never_waits):
            own_repeats = [job for job in repeats if job.agent.name == name]
            _announce_guess(jobs, own_repeats, options, sizes_wanted(options, gate, manifest))


def _announce_guess(
    clean: Sequence[Job], repeats: Sequence[Job], options: SweepOptions, sizes: Sequence[SampleSize]
) -> None:
    readings: dict[str, int] = {}

    def solutions() -> Iterator[Trial]:
        for job, trial in zip(clean, solution_trials(clean), strict=True):
            readings[job.scenario.id] = reading_size(job.scenario, trial)
            yield trial

    plan = FaultPlan.of(placements_in(clean, solutions(), SweepEntry.of(options).kinds), options, sizes)
    wholes = {each.clean.scenario.id: each.sizes.whole for each in plan.placements}
    unswept = [job.scenario.id for job in (*clean, *repeats)]
    characters = sum(map(cost_of, plan.choices)) + sum(wholes.get(name, 0) for name in unswept)
    played = unswept + [choice[0].clean.scenario.id for choice in plan.choices]
    job = clean[0]
    spending = ". Its own use of models cannot be seen"
    if job.agent.is_a_model:
        spending = f" and {tokens_and_money(characters, job.agent.prices)}"
    others = job.judge or job.customer().name not in ("scripted", "ticket")
    log.info(
        "Expected of %s, if it plays as the solutions do: about %s%s.%s",
        *(job.agent.name, several(len(played), "trial"), spending),
        " A model customer or judge is extra." if others else "",
    )
    if job.reader:
        reading = tokens_and_money(sum(readings[name] for name in played), prices_of(options.reader, options))
        log.info("Expected of the reader, for those trials: about %s.", reading)


def usage_to_come(folder: RunFolder, choices: Sequence[Choice], repeats: Sequence[Slot]) -> Iterator[Usage]:
    """Of these trials with faults, and of one more trial like each of those clean ones."""
    shares: dict[Slot, list[float]] = defaultdict(list)
    for choice in choices:
        shares[choice[0].clean.slot].append(cost_of(choice) / choice[0].sizes.whole)
    for slot in repeats:
        shares[slot].append(1)
    return map(_usage_like, folder.read(shares), shares.values())


def _usage_like(clean: Trial, shares: Sequence[float]) -> Usage:
    """Of trials like the clean one, each of which pays for that share of the agent's requests."""
    agent = total([clean.usage, clean.saved])
    others = total([clean.customer_usage, clean.judge_usage, clean.reader_usage])
    # A model customer soon words something differently, and nothing after that can be replayed.
    paid = len(shares) if clean.customer_usage else sum(shares)
    return _times(agent, paid) + _times(others, len(shares))


def expense(trials: int, usages: Iterable[Usage]) -> Expense:
    usage = sum(usages, Usage())
    seen = usage.requests > 0
    return Expense(trials=trials, tokens=usage.tokens if seen else None, cost=usage.cost if seen else None)


def in_words(expense: Expense) -> str:
    tokens = "" if expense.tokens is None else f" and {expense.tokens:,} tokens"
    cost = "" if expense.cost is None else f", costing {expense.cost:,.2f}"
    return several(expense.trials, "trial") + tokens + cost


def _times(usage: Usage | None, factor: float) -> Usage:
    if not usage or not factor:
        return Usage()
    counts = {name: getattr(usage, name) for name in ("requests", "input_tokens", "output_tokens")}
    scaled = {name: count and round(count * factor) for name, count in counts.items()}
    return Usage.model_validate(scaled | {"cost": usage.cost and usage.cost * factor})
