"""What one play of a job changed, in a form in which two plays can be compared."""

import math
from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial

from statewitness.agents.calibration import SolutionPlayer
from statewitness.core.history import History
from statewitness.core.record import Trial
from statewitness.customers.ticket import Ticket
from statewitness.scenario.pattern import verb_of
from statewitness.scenario.scenario import Scenario, SolutionCall
from statewitness.trial.job import Job
from statewitness.trial.play import play
from statewitness_sandbox.contracts.change import Diff
from statewitness_sandbox.contracts.world import Sandbox
from statewitness_sandbox.errors import SandboxError

Slot = tuple[str, str, int]
"""A changed row by its table, what happened to it, and its place among those. Its key may be random."""


class Play:
    def __init__(self, scenario: Scenario, trial: Trial) -> None:
        self.scenario = scenario
        self.history = History(trial.history, trial.ending, trial.detail, trial.customer, None)
        self.calls = trial.calls
        self.diffs: dict[Slot, Diff] = {}
        """The agent's changes, without the domain's noise."""
        counts = Counter[tuple[str, str]]()
        for diff in self.history.diff:
            if diff.identity in self.history.touched and not scenario.domain.is_noise(diff):
                counts[kind := (diff.table, verb_of(diff))] += 1
                self.diffs[*kind, counts[kind]] = diff

    @classmethod
    def of(cls, scenario: Scenario, calls: Sequence[SolutionCall], sandbox: Sandbox) -> "Play":
        job = Job(scenario, SolutionPlayer(calls), partial(Ticket, "Go on."), max_calls=len(calls))
        if (trial := play(job, sandbox)).ending.is_error:
            raise SandboxError(f"The calls could not be played again. {trial.detail}")
        return cls(scenario, trial)

    def is_by_reads(self, diff: Diff) -> bool:
        """Whether only tools that read changed the row."""
        steps = (step for step, _ in self.history.journal_by_row[diff.identity])
        return not any(
            self.scenario.domain.tool_named(self.history.call_at(step).tool).writes for step in steps
        )

    def was_sent(self, text: str) -> bool:
        """Whether it is part of an argument."""
        return any(text in repr(call.arguments) for call in self.calls)

    def hours_from_start(self, cell: str | None) -> float:
        """Of a time, or of a date's midnight. Infinite for null."""
        start = self.scenario.initial_state.now.replace(tzinfo=None)
        try:
            return (datetime.fromisoformat(str(cell)).replace(tzinfo=None) - start) / timedelta(hours=1)
        except ValueError:
            return math.inf
