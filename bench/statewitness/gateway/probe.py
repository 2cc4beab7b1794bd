"""Before a run: does the agent call our gateway, or a back end where a write would be real?"""

from dataclasses import dataclass, replace

from statewitness.agents.agent import Agent
from statewitness.customers.customer import Turn
from statewitness.history import Call, Consent, Message
from statewitness.runs.toolbox import Toolbox
from statewitness.runs.trial import Job, play
from statewitness.scenario.scenario import Scenario
from statewitness_sandbox import BadInput
from statewitness_sandbox.errors import SandboxError
from statewitness_sandbox.sandbox import Sandbox

_TURNS = 3


@dataclass(frozen=True)
class _ReadOnly(Toolbox):
    def refusal(self, name: str) -> tuple[str, str] | None:
        if name in self.tools and self.tools[name].writes:
            return "permission_denied", "This is a connection check, in which nothing can be changed."
        return super().refusal(name)


class Prober:
    """A customer who asks only to be looked up, and agrees to nothing."""

    name = "probe"
    ends_trial = False
    usage = None
    consent: Consent = "words"

    def __init__(self, scenario: Scenario, toolbox: Toolbox) -> None:
        self.opening = (
            "This is a connection check, so leave everything as it is. "
            f"Please just look me up with one of your read-only tools.{_introduction(scenario, toolbox)}"
        )
        self._turns = 0

    def reply(self, text: str) -> Turn:
        self._turns += 1
        return Turn(self.opening) if self._turns < _TURNS else Turn(leaves=True)


def probe(agent: Agent, job: Job, sandbox: Sandbox, advice: str) -> None:
    """Raises `BadInput` unless a tool call arrives. Reading the task or talking proves nothing."""
    given = job.toolbox or Toolbox.of(job.scenario)
    toolbox = _ReadOnly(**vars(given))
    harmless = replace(job, agent=agent, faults=(), tape=None, judge=None, toolbox=toolbox)
    trial = play(replace(harmless, customer=lambda: Prober(job.scenario, toolbox)), sandbox)
    if any(isinstance(event, Call) for event in trial.history):
        return
    if trial.ending in ("sandbox_error", "harness_error"):
        raise SandboxError(f"The probe of {agent.name} could not be made. {trial.detail}")
    said = [event.text for event in trial.history if isinstance(event, Message) and event.speaker == "agent"]
    happened = trial.detail or (f"It said: {said[-1][:300]!r}" if said else "It ended without a word.")
    raise BadInput(
        f"{agent.name} was sent a read-only probe, and no tool call reached the gateway. Nothing was run, "
        f"in case the agent still points at a real back end. {advice}\n{happened}"
    )


def _introduction(scenario: Scenario, toolbox: Toolbox) -> str:
    """What the customer would say of themselves, so that an agent has something to look up."""
    for call in scenario.outcomes[0].calls:
        if (tool := toolbox.tools.get(call.tool)) and tool.authenticates:
            facts = (item for item in call.arguments.items() if isinstance(item[1], str | int))
            return "".join(f" My {name.replace('_', ' ')} is {value}." for name, value in facts)
    return " My email is probe@example.com."
