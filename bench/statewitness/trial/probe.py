"""The probe: a read-only trial that shows whether an agent calls our gateway or a real back end."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from statewitness.core.record import Trial
from statewitness.customers.fixed import FixedCustomer
from statewitness.scenario.scenario import Scenario
from statewitness.trial.agent import Preflight
from statewitness.trial.job import Job
from statewitness.trial.play import play
from statewitness.trial.toolbox import Toolbox
from statewitness_sandbox.contracts.world import Sandbox

_REQUEST = (
    "This is a connection check, so leave everything as it is. "
    "Please just look me up with one of your read-only tools."
)
_REPEATS = 2


def preflight(jobs: Sequence[Job], sandbox: Sandbox) -> Preflight:
    """What the agent of these jobs may check before they start."""

    def play_probe() -> Trial:
        toolbox = replace(jobs[0].tools, read_only=True)
        request = _REQUEST + _introduction(jobs[0].scenario, toolbox)
        customer = partial(FixedCustomer, "probe", request, [request] * _REPEATS)
        return play(
            replace(
                jobs[0],
                customer=customer,
                faults=(),
                reply_cache=None,
                judge=None,
                reader=None,
                toolbox=toolbox,
            ),
            sandbox,
        )

    return Preflight([job.tools for job in {job.scenario.domain: job for job in jobs}.values()], play_probe)


def _introduction(scenario: Scenario, toolbox: Toolbox) -> str:
    """Details that identify the customer, so that the agent has something to look up."""
    for call in scenario.outcomes[0].calls:
        if (tool := toolbox.tools.get(call.tool)) and tool.authenticates:
            facts = (item for item in call.arguments.items() if isinstance(item[1], str | int))
            return "".join(f" My {name.replace('_', ' ')} is {value}." for name, value in facts)
    return " My email is probe@example.com."
