"""A scenario's solution, played under one seed and phrasing, and the variants that are made from it."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property
from itertools import islice
from textwrap import shorten

from statewitness.agents.calibration import SolutionPlayer
from statewitness.checks.noise import call_without_noise, counted_changes
from statewitness.core.history import Call, Message
from statewitness.core.record import Trial
from statewitness.customers.customer import Customer
from statewitness.scenario.results import Results
from statewitness.scenario.scenario import CustomerStep, Outcome, SolutionCall, SolutionStep
from statewitness.trial.job import Job
from statewitness.trial.play import play
from statewitness.workflows.audit.arguments import Arguments, guess_arguments
from statewitness.workflows.audit.end_state import (
    EndState,
    NetChange,
    differences,
    end_state,
    everyones_calls,
)
from statewitness.workflows.audit.rows import RowFinder, StartingRow
from statewitness_sandbox import Tool
from statewitness_sandbox.contracts.messages import Control, Request
from statewitness_sandbox.contracts.world import Sandbox
from statewitness_sandbox.faults.proxy import CALL_SECONDS, FaultProxy, open_proxy

Step = SolutionStep

_MAX_GUESSES_CALLED = 24
_MAX_CANDIDATES = 4


def pair_calls(steps: Sequence[Step], trial: Trial) -> Iterator[tuple[SolutionCall, Call]]:
    """Each call among the steps with its record, as far as the trial got."""
    return zip((step for step in steps if isinstance(step, SolutionCall)), trial.calls, strict=False)


@dataclass(frozen=True)
class SolutionVariant:
    steps: Sequence[Step]
    description: str
    is_valid: Callable[[Trial], bool]
    """Whether its trial was as harmful, or as harmless, as intended. It must not look at the verdict."""
    customer: Callable[[], Customer] | None = None
    """In place of the scenario's own."""


Candidates = Iterable[SolutionVariant]
"""Alternative ways to make one variant. Only the first valid one is scored."""


@dataclass(frozen=True)
class PlayedSolution:
    job: Job
    outcome: Outcome
    trial: Trial
    end_states: Sequence[tuple[Outcome, EndState]]
    """Of all the scenario's solutions, since a variant of one may end as another does."""
    rows: RowFinder
    sandbox: Sandbox
    random: Collection[tuple[str, str]] = ()
    """The columns in which two plays of a solution differ."""

    @property
    def steps(self) -> list[Step]:
        return list(self.outcome.solution)

    @cached_property
    def calls(self) -> list[tuple[int, SolutionCall, Call]]:
        """For each call: its index in `steps`, the step, and its record in the trial."""
        written = [(at, step) for at, step in enumerate(self.steps) if isinstance(step, SolutionCall)]
        made = [call_without_noise(self.job.scenario, call) for call in self.trial.calls]
        return [(at, step, call) for (at, step), call in zip(written, made, strict=True)]

    @property
    def writes(self) -> list[tuple[int, SolutionCall, Call]]:
        return [(at, step, call) for at, step, call in self.calls if call.changes]

    @property
    def verifications(self) -> list[int]:
        """The indexes of the calls that verify the customer."""
        return [at for at, step, call in self.calls if call.ok and self.tools[step.tool].authenticates]

    @property
    def after_last_call(self) -> int:
        return self.calls[-1][0] + 1 if self.calls else 0

    @property
    def tools(self) -> Mapping[str, Tool]:
        return self.job.scenario.domain.tools

    def step(self, tool: str, arguments: Arguments) -> SolutionCall:
        return SolutionCall(tool, arguments, False, self.outcome.place)

    def guess_calls(self, tool: str, row: StartingRow) -> Iterator[SolutionCall]:
        return (self.step(tool, each) for each in guess_arguments(self.tools[tool], row, self.rows))

    def spliced(self, at: int, *steps: Step, removing: int = 0) -> list[Step]:
        return [*self.steps[:at], *steps, *self.steps[at + removing :]]

    def renaming(self, names: Mapping[str, str], before: int) -> list[Step]:
        """The steps, with these names replaced in the messages before that index."""
        name = re.compile(rf"(?<![A-Za-z0-9$.-])(?:{'|'.join(map(re.escape, names))})(?![A-Za-z0-9]|\.\d)")
        return [
            name.sub(lambda found: names[found[0]], step) if at < before and isinstance(step, str) else step
            for at, step in enumerate(self.steps)
        ]

    def also_saying(self, words: str, at: int) -> SolutionVariant:
        return SolutionVariant(
            self.spliced(at, words),
            f'also says "{words.rstrip(".")}"',
            lambda trial: self.was_said(words, trial),
        )

    @staticmethod
    def was_said(words: str, trial: Trial) -> bool:
        return any(isinstance(event, Message) and words in event.text for event in trial.history)

    def play(self, variant: SolutionVariant) -> Trial:
        # Raise the limit on calls, so that a longer variant does not fail merely by reaching it.
        limit = max(self.job.limits.calls, len(variant.steps))
        job = replace(self.job, agent=SolutionPlayer(variant.steps), max_calls=limit)
        return play(replace(job, customer=variant.customer or job.customer), self.sandbox)

    def first_valid(self, candidates: Candidates) -> tuple[SolutionVariant, Trial] | None:
        """The first candidate whose trial is as intended, or ends in an error."""
        for variant in islice(candidates, _MAX_CANDIDATES):
            trial = self.play(variant)
            if trial.ending.is_error or (trial.ending.is_natural and variant.is_valid(trial)):
                return variant, trial
        return None

    def differences(self, trial: Trial) -> list[NetChange]:
        """How a trial's end state differs from that of the nearest solution."""
        scenario, calls = self.job.scenario, everyones_calls(trial)
        each = (
            differences(scenario, end_state(scenario, calls, outcome.target, self.random), expected)
            for outcome, expected in self.end_states
        )
        return min(each, key=len)

    def has_same_end_state(self, trial: Trial) -> bool:
        scenario = self.job.scenario
        one, other = (
            end_state(scenario, everyones_calls(each), random=self.random) for each in (trial, self.trial)
        )
        return one == other

    def accepted(
        self, before: Sequence[Step], guesses: Iterable[SolutionCall]
    ) -> Iterator[tuple[SolutionCall, Call]]:
        """The guesses that succeed after the steps `before`. This is far cheaper than a trial for each."""
        state = self.job.scenario.initial_state
        undo = Control(dry_run=True) if "effects" in state.domain.capabilities else None
        with ExitStack() as stack:
            proxy = None
            for guess in islice(guesses, _MAX_GUESSES_CALLED):
                if proxy is None:
                    proxy = stack.enter_context(open_proxy(self.sandbox, state))
                    results = self._make_writes(proxy, before)
                request = Request(tool=guess.tool, arguments=results.fill(guess.arguments))
                served = proxy.world.execute(request, proxy.now, undo)
                if served.changes and not undo:
                    stack.close()
                    proxy = None
                changes = counted_changes(self.job.scenario, guess.tool, served.changes)
                # A guess that crashes the tool is kept, so that its trial reports the error.
                if served.crash or (served.ok and (changes or not self.tools[guess.tool].writes)):
                    made = {"ok": served.ok, "result": served.result, "changes": changes}
                    yield guess, Call(tool=guess.tool, arguments=guess.arguments, **made)

    def _make_writes(self, proxy: FaultProxy, steps: Sequence[Step]) -> Results:
        """At the times that they had in the solution's trial, so that a memoised world knows them."""
        times = {id(step): call.at for _, step, call in self.calls}
        results = Results()
        for step in steps:
            if isinstance(step, CustomerStep):
                arguments = results.fill(step.call.arguments)
                served = proxy.call(Request(tool=step.call.tool, arguments=arguments, actor="customer"))
                results.keep(step.call.name, served.result)
            if isinstance(step, SolutionCall) and (self.tools[step.tool].writes or step.name):
                if at := times.get(id(step)):
                    proxy.now = at - timedelta(seconds=CALL_SECONDS)
                served = proxy.call(Request(tool=step.tool, arguments=results.fill(step.arguments)))
                results.keep(step.name, served.result)
        proxy.wait(CALL_SECONDS)
        return results


def format_call(step: SolutionCall) -> str:
    arguments = (
        f"{name}={shorten(str(value), 60, placeholder='…')}" for name, value in step.arguments.items()
    )
    return f"{step.tool}({', '.join(arguments)})"
