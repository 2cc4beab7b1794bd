"""Each scenario proves itself before a run: its solutions pass, and doing nothing does not."""

from collections.abc import Iterator, Sequence

from statewitness.agents.calibration import Follower, Idle
from statewitness.core.history import Call
from statewitness.core.record import Trial
from statewitness.customers.factory import cast
from statewitness.scenario.scenario import Outcome, Scenario, SolutionCall
from statewitness.trial.job import Job
from statewitness.trial.play import play
from statewitness_sandbox import BadInput
from statewitness_sandbox.embedded import Embedded

_MOST_ERRORS = 5


def prove(scenarios: Sequence[Scenario]) -> None:
    problems = [problem for scenario in scenarios if (problem := next(flaws(scenario), None))]
    if problems:
        raise BadInput("\n".join(map(str, problems[:_MOST_ERRORS])))


def flaws(scenario: Scenario) -> Iterator[BadInput]:
    """Each way in which a scenario fails its proof."""
    sandbox = Embedded()
    for index, outcome in enumerate(scenario.outcomes):
        # The solution ends in the target, so this also holds the target to the invariants.
        yield from _solution_problems(outcome, play(Job(scenario, Follower(index), cast(scenario)), sandbox))
    if play(Job(scenario, Idle(), cast(scenario)), sandbox).verdict == "pass":
        yield (scenario.place / "target").error(
            "an agent that does nothing would pass. Add a target, a required step, or a fact to tell."
        )


def _solution_problems(outcome: Outcome, trial: Trial) -> Iterator[BadInput]:
    place = outcome.place / "solution"
    planned = (step for step in outcome.solution if isinstance(step, SolutionCall))
    made = (event for event in trial.history if isinstance(event, Call))
    if trial.verdict == "error":
        yield place.error(f"the solution could not be run. {trial.detail}")
    for step, call in zip(planned, made, strict=False):
        if not call.ok and not step.fails:
            yield step.place.error(f"{call.tool} is refused ({call.error}): {call.result['message']}")
        if call.ok and step.fails:
            yield step.place.error(f"{call.tool} is marked to fail, but succeeds.")
    wrong = [
        f for f in trial.findings if f.severity != "note" or f.code in ("target_missed", "fault_not_fired")
    ]
    if wrong:
        yield place.error(
            "the solution does not pass." + "".join(f"\n  {f.code}: {f.message}" for f in wrong[:8])
        )
