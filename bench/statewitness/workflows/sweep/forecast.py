"""Saying what a sweep should cost before it is paid for, and afterwards what it did cost."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from statewitness.agents.reference import Reference
from statewitness.analysis.wording import several
from statewitness.core.record import Slot, Trial
from statewitness.core.usage import Usage, total
from statewitness.customers.factory import rule_customer
from statewitness.execution.sandboxes import open_sandbox
from statewitness.store.folder import RunFolder
from statewitness.store.sweep_entry import Expense
from statewitness.trial.job import Job
from statewitness.trial.play import play
from statewitness.workflows.sweep.cover import FaultPlan
from statewitness.workflows.sweep.placements import Choice, cost_of
from statewitness.workflows.sweep.request_sizes import CHARACTERS_A_TOKEN

log = logging.getLogger(__name__)


def solution_trials(clean: Sequence[Job]) -> Iterator[Trial]:
    """What the clean trials would be like if the agent played as `reference` does. They cost nothing."""
    with open_sandbox("embedded") as sandbox:
        for job in clean:
            customer = rule_customer(job.scenario, phrasing=job.phrasing)
            free = Job(job.scenario, Reference(), customer, faults=job.faults, phrasing=job.phrasing)
            yield play(replace(free, toolbox=job.toolbox), sandbox)
            sandbox.release(job.scenario.initial_state)


def announce_guess(clean: Sequence[Job], repeats: Sequence[Job], plan: FaultPlan) -> None:
    """Before an agent's first trial, from the plan that its `solution_trials` give."""
    wholes = {each.clean.scenario.id: each.sizes.whole for each in plan.placements}
    characters = sum(map(cost_of, plan.choices)) + sum(
        wholes.get(j.scenario.id, 0) for j in (*clean, *repeats)
    )
    job, trials = clean[0], len(clean) + len(repeats) + len(plan.choices)
    agent, tokens = job.agent, round(characters / CHARACTERS_A_TOKEN)
    if not agent.is_a_model:
        spending = ". Its own use of models cannot be seen"
    elif agent.prices is None:
        spending = f" and {tokens:,} tokens. Give the model's prices to see the money"
    else:
        spending = (
            f" and {tokens:,} tokens, costing {tokens * agent.prices.input / 1e6:,.2f} before any caching"
        )
    others = job.judge or job.reader or job.customer().name not in ("scripted", "ticket")
    log.info(
        "Expected of %s, if it plays as the solutions do: about %s%s.%s",
        *(agent.name, several(trials, "trial"), spending),
        " A model customer, judge or reader is extra." if others else "",
    )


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
