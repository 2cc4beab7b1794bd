"""The test of each scenario before a run: its solutions must pass, and doing nothing must fail."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from datetime import datetime

from statewitness.agents.calibration import Idle, SolutionPlayer
from statewitness.core.history import CustomerCall
from statewitness.core.record import Trial
from statewitness.customers.customer import Customer
from statewitness.customers.factory import rule_customer
from statewitness.execution.real_clock import as_of_now
from statewitness.execution.sandboxes import open_sandbox
from statewitness.scenario.results import Results
from statewitness.scenario.scenario import CustomerStep, Outcome, Scenario
from statewitness.trial.job import Job
from statewitness.trial.play import play
from statewitness_sandbox import BadInput
from statewitness_sandbox.contracts.change import Breach, Change
from statewitness_sandbox.contracts.messages import Control, Execution, Request
from statewitness_sandbox.contracts.world import HostedDomain, InitialState, LiveDomain, Sandbox, World
from statewitness_sandbox.embedded import Embedded
from statewitness_sandbox.errors import SandboxError

_MAX_ERRORS = 5


def prove(scenarios: Sequence[Scenario]) -> None:
    """Raises `BadInput`. Always runs in this process: a second container would double a scenario's time."""
    with open_sandbox("embedded") as sandbox:
        problems: list[BadInput] = []
        for scenario in scenarios:
            problems += filter(None, [proof_error(scenario, sandbox)])
            sandbox.release(scenario.initial_state)
    if problems:
        raise BadInput("\n".join(map(str, problems[:_MAX_ERRORS])))


def proof_error(scenario: Scenario, sandbox: Sandbox, phrasing: str | None = None) -> BadInput | None:
    """Why the scenario fails its proof, if it does. By default, with its first phrasing."""
    scenario = as_of_now(scenario)
    customer = rule_customer(scenario, phrasing=phrasing)
    for outcome in scenario.outcomes:
        # The solution ends in the target, so this also checks the target against the invariants.
        trial = play(Job(scenario, SolutionPlayer(outcome.solution), customer), sandbox)
        if problem := next(_solution_problems(outcome, trial), None):
            return _with_advice_on_owners(problem) if scenario.domain.is_application else problem
    return _repeat_error(scenario, sandbox, customer) or idle_error(scenario, sandbox)


def _with_advice_on_owners(problem: BadInput) -> BadInput:
    if "belongs to another customer" not in str(problem):
        return problem
    return BadInput(
        f"{problem}\nA row belongs to every customer whom its foreign keys lead to. If one of them does not "
        "say whose it is, as a product's `created_by` does not, list those that do as that table's "
        "`owned_by` in backend.yaml, or give `owned_by: []`."
    )


def _repeat_error(scenario: Scenario, sandbox: Sandbox, customer: Callable[[], Customer]) -> BadInput | None:
    """An error if the solution passes only once, since then one trial's verdict depends on another."""
    if scenario.initial_state.is_built_in:
        return None
    outcome = scenario.outcomes[0]
    trial = play(Job(scenario, SolutionPlayer(outcome.solution), customer), sandbox)
    problem = next(_solution_problems(outcome, trial), None)
    if problem and isinstance(scenario.domain, LiveDomain):
        return BadInput(
            f"{problem}\nIt passed the first time. If the application made a change late, raise "
            "`settle_seconds` or list it under `noise`. If it keeps state outside the database, as in a "
            "cache, set `restart: true` in backend.yaml."
        )
    return problem and BadInput(
        f"{problem}\nIt passed the first time, so a tool keeps state outside the database, as in a global "
        "variable. That would last from one trial into the next. Keep it in a table."
    )


def idle_error(scenario: Scenario, sandbox: Sandbox) -> BadInput | None:
    """An error if an agent that does nothing passes. This runs no tool."""
    if isinstance(scenario.domain, HostedDomain):
        sandbox = _NoApplication()
    if play(Job(scenario, Idle(), rule_customer(scenario)), sandbox).verdict != "pass":
        return None
    return (scenario.place / "target").error(
        "an agent that does nothing would pass. Add a target, a required step, or a fact to tell."
    )


class _NoApplication(Embedded):
    """So that grading a run again starts no application."""

    def world(self, state: InitialState) -> AbstractContextManager[World]:
        return nullcontext(_UnusedWorld())


class _UnusedWorld:
    def execute(self, request: Request, at: datetime, control: Control | None = None) -> Execution:
        raise SandboxError("An idle agent made a call.")

    def late_changes(self, *, wait: bool) -> list[Change]:
        return []

    def breaches(self, now: datetime) -> list[Breach]:
        return []

    def reward(self, said: Sequence[str], *, finished: bool) -> None:
        return None

    def close(self) -> None:
        pass


def _solution_problems(outcome: Outcome, trial: Trial) -> Iterator[BadInput]:
    place = outcome.place / "solution"
    if trial.verdict == "error":
        yield place.error(f"the solution could not be run. {trial.detail}")
    results, calls = Results(), iter(trial.calls)
    by_customer = (event for event in trial.history if isinstance(event, CustomerCall))
    for written in outcome.solution:
        step = written.call if isinstance(written, CustomerStep) else written
        results.fill(step if isinstance(step, str) else step.arguments)
        if results.missing:
            yield place.error(f"{results.missing[0]} is not in the result of that call.")
        if isinstance(step, str):
            continue
        is_customers = isinstance(written, CustomerStep)
        made = (each for each in by_customer if each.tool == step.tool) if is_customers else calls
        if (call := next(made, None)) is None:
            if is_customers:
                yield step.place.error(
                    f"the customer does not use {step.tool} when asked in these words. "
                    "Give others under say, or add them to the tool's phrases."
                )
            break
        results.keep(step.name, call.result)
        if not call.ok and not step.may_fail:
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
