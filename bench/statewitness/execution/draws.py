"""Giving each trial of a scenario its own starting rows and phrasing. No agent has any part in the choice."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace

from statewitness.core.options import Options
from statewitness.customers.factory import CustomerFactory
from statewitness.customers.phrasing_order import phrasing_order
from statewitness.execution.proof import proof_error
from statewitness.execution.sandboxes import open_sandbox
from statewitness.scenario.scenario import Scenario
from statewitness.trial.job import Job
from statewitness_sandbox import BadInput
from statewitness_sandbox.contracts.world import Sandbox

log = logging.getLogger(__name__)

MOST_DRAWS = 1000
"""Of one scenario in one run, since each is kept in memory. Further trials go through them again."""
_TRIES = 3
# If this many draws all give the rows of draw 0, the scenario is taken to have no others.
_PROBES = 4


def repeat_jobs(jobs: Sequence[Job], options: Options) -> list[Job]:
    """`options.k` trials of each job, each with its draw."""
    customers = CustomerFactory(options)
    draws: dict[str, list[tuple[Scenario, str | None]]] = {}
    with open_sandbox("embedded") as sandbox:
        for job in jobs:
            if job.scenario.id not in draws:
                draws[job.scenario.id] = _Draws(job.scenario.redraw(0), job.pool, sandbox).choose(options)
                sandbox.release(job.scenario.initial_state)
    repeated = []
    for job in jobs:
        drawn = [
            with_draw(job, each, name or job.phrasing, customers) for each, name in draws[job.scenario.id]
        ]
        repeated += [replace(drawn[trial % len(drawn)], trial=trial) for trial in range(options.k)]
    return repeated


def with_draw(job: Job, scenario: Scenario, phrasing: str, customers: CustomerFactory) -> Job:
    """The job, which has no swept fault, on another draw of its scenario."""
    if scenario is job.scenario and phrasing == job.phrasing:
        return job
    faults = (*scenario.faults, *job.faults[len(job.scenario.faults) :])
    customer = customers.maker(scenario, phrasing)
    return replace(job, scenario=scenario, phrasing=phrasing, customer=customer, faults=faults)


class _Draws:
    """Of one scenario, whose draw 0 has been proved. A phrasing of None is whichever the user fixed."""

    def __init__(self, first: Scenario, pool: Sequence[str], sandbox: Sandbox) -> None:
        self._first = first
        self._pool = pool
        self._sandbox = sandbox
        self._varies = bool(first.file.given)
        self._copies = 0
        self._first_phrasing = pool[0] if pool else None
        self._flaws: dict[tuple[int, str | None], BadInput | None] = {(0, self._first_phrasing): None}

    def choose(self, options: Options) -> list[tuple[Scenario, str | None]]:
        """For the trials in turn. Only what passes its proof is chosen."""
        if options.draw is not None:
            phrasing = self._phrasings(options.draw % MOST_DRAWS + 1)[-1]
            if scenario := self._proved(options.draw, phrasing):
                return [(scenario, phrasing)]
            raise BadInput(f"Draw {options.draw} cannot be played. {self._flaws[options.draw, phrasing]}")
        phrasings = self._phrasings(min(options.k, MOST_DRAWS))
        chosen = [next(self._usable(trial, phrasing)) for trial, phrasing in enumerate(phrasings)]
        self._warn_of_flaws()
        return chosen

    def _warn_of_flaws(self) -> None:
        if not (flawed := [(*key, flaw) for key, flaw in self._flaws.items() if flaw]):
            return
        if self._first.file.split == "holdout":
            log.warning("Some draws of a holdout scenario fail their proof, and are not played.")
            return
        draw, phrasing, flaw = flawed[0]
        which = f"draw {draw} with the phrasing {phrasing}" if phrasing else f"draw {draw}"
        log.warning(
            "Some draws of %s fail their proof, and are not played. In %s: %s", self._first.id, which, flaw
        )

    def _phrasings(self, count: int) -> Sequence[str | None]:
        seed = f"{self._first.initial_state.seed}/{self._first.id}"
        return phrasing_order(self._pool, count, seed) if self._pool else [None] * count

    def _usable(self, trial: int, phrasing: str | None) -> Iterator[tuple[Scenario, str | None]]:
        """The trial's own draw, then its spares. The last is always draw 0 with the first phrasing."""
        own = range(trial, _TRIES * MOST_DRAWS, MOST_DRAWS) if trial and self._varies else ()
        for name in dict.fromkeys([phrasing, self._first_phrasing]):
            for draw in (*own, 0):
                if scenario := self._proved(draw, name):
                    self._copies += scenario is self._first
                    if trial == _PROBES and self._copies > _PROBES:
                        self._varies = False
                    yield scenario, name

    def _proved(self, draw: int, phrasing: str | None) -> Scenario | None:
        try:
            scenario = self._first.redraw(draw)
        except BadInput as flaw:
            self._flaws[draw, phrasing] = flaw
            return None
        if (key := (scenario.draw, phrasing)) not in self._flaws:
            self._flaws[key] = proof_error(scenario, self._sandbox, phrasing)
        if self._flaws[key]:
            self._flaws[draw, phrasing] = self._flaws[key]
            return None
        return scenario
