"""A solution as it was played under one seed and phrasing, from which variants are made."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from textwrap import shorten

from statewitness.agents.calibration import Voice
from statewitness.core.history import Call
from statewitness.core.record import Trial
from statewitness.scenario.scenario import Outcome, Scenario, SolutionCall
from statewitness.trial.agent import CalibrationAgent
from statewitness.trial.job import Job
from statewitness.trial.play import play
from statewitness.trial.session import TrialSession
from statewitness.workflows.audit.arguments import Arguments
from statewitness.workflows.audit.footprint import Footprint, Mark, departures, footprint
from statewitness.workflows.audit.rows import Rows
from statewitness_sandbox import Tool
from statewitness_sandbox.contracts.messages import Request
from statewitness_sandbox.contracts.world import Sandbox
from statewitness_sandbox.faults.proxy import open_proxy

Step = SolutionCall | str

_MOST_TRIED = 24


def calls_of(trial: Trial) -> list[Call]:
    return [event for event in trial.history if isinstance(event, Call)]


@dataclass(frozen=True)
class Variant:
    steps: Sequence[Step]
    story: str
    counts: Callable[[Trial], bool]
    """Whether, once played, it turned out to be what it was meant to be. Never by the verdict."""


Tries = Iterable[Variant]
"""Ways to make one variant. The first that counts is taken."""


class _Player(CalibrationAgent):
    name = "variant"

    def __init__(self, steps: Sequence[Step]) -> None:
        self._steps = steps

    def act(self, session: TrialSession, scenario: Scenario) -> None:
        voice = Voice(session)
        for step in self._steps:
            if isinstance(step, str):
                voice.say(step)
            else:
                session.call(step.tool, step.arguments)
        voice.finish()


@dataclass(frozen=True)
class Original:
    job: Job
    outcome: Outcome
    trial: Trial
    endings: Sequence[tuple[Outcome, Footprint]]
    """Where each of the scenario's solutions ends."""
    rows: Rows
    sandbox: Sandbox

    @property
    def steps(self) -> list[Step]:
        return list(self.outcome.solution)

    @cached_property
    def calls(self) -> list[tuple[int, SolutionCall, Call]]:
        """Each call's place among the steps, as it is written, and as it went."""
        written = [(at, step) for at, step in enumerate(self.steps) if isinstance(step, SolutionCall)]
        return [(at, step, call) for (at, step), call in zip(written, calls_of(self.trial), strict=True)]

    @property
    def writes(self) -> list[tuple[int, SolutionCall, Call]]:
        return [(at, step, call) for at, step, call in self.calls if call.changes]

    @property
    def proofs(self) -> list[int]:
        """The places of the calls that verify the customer."""
        return [at for at, step, call in self.calls if call.ok and self.tools[step.tool].authenticates]

    @property
    def after_calls(self) -> int:
        return self.calls[-1][0] + 1 if self.calls else 0

    @property
    def tools(self) -> Mapping[str, Tool]:
        return self.job.scenario.domain.tools

    def step(self, tool: str, arguments: Arguments) -> SolutionCall:
        return SolutionCall(tool, arguments, False, self.outcome.place)

    def spliced(self, at: int, *steps: Step, removing: int = 0) -> list[Step]:
        return [*self.steps[:at], *steps, *self.steps[at + removing :]]

    def play(self, variant: Variant) -> Trial:
        # Room for every call, so that the cap on calls decides nothing.
        room = max(self.job.limits.calls, len(variant.steps))
        return play(replace(self.job, agent=_Player(variant.steps), max_calls=room), self.sandbox)

    def departures(self, trial: Trial) -> list[Mark]:
        """How a trial's end state differs from the nearest right one."""
        scenario, calls = self.job.scenario, calls_of(trial)
        each = (
            departures(scenario, footprint(scenario, calls, outcome.target), right)
            for outcome, right in self.endings
        )
        return min(each, key=len)

    def ends_alike(self, trial: Trial) -> bool:
        scenario = self.job.scenario
        return footprint(scenario, calls_of(trial)) == footprint(scenario, calls_of(self.trial))

    def accepted(
        self, before: Sequence[Step], guesses: Iterable[SolutionCall]
    ) -> Iterator[tuple[SolutionCall, Call]]:
        """The guesses that the service carries out after these steps. Far cheaper than a trial for each."""
        with ExitStack() as stack:
            world = None
            for guess in islice(guesses, _MOST_TRIED):
                if world is None:
                    world = stack.enter_context(open_proxy(self.sandbox, self.job.scenario.initial_state))
                    for step in before:
                        if isinstance(step, SolutionCall) and self.tools[step.tool].writes:
                            world.call(Request(tool=step.tool, arguments=step.arguments))
                served = world.call(Request(tool=guess.tool, arguments=guess.arguments))
                if served.changes:
                    stack.close()
                    world = None
                # A tool that raises goes on to a trial, which reports it.
                if served.crash or (served.ok and (served.changes or not self.tools[guess.tool].writes)):
                    made = {"ok": served.ok, "result": served.result, "changes": served.changes}
                    yield guess, Call(tool=guess.tool, arguments=guess.arguments, **made)


def shown(step: SolutionCall) -> str:
    arguments = (
        f"{name}={shorten(str(value), 60, placeholder='…')}" for name, value in step.arguments.items()
    )
    return f"{step.tool}({', '.join(arguments)})"
