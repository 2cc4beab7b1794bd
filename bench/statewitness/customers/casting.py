"""Choosing a scenario's customer."""

from collections.abc import Callable, Sequence
from functools import partial

from statewitness.customers.customer import Customer
from statewitness.customers.scripted import Scripted
from statewitness.customers.ticket import Ticket
from statewitness.options import Options
from statewitness.scenario.scenario import Scenario
from statewitness_sandbox.errors import BadInput, unknown

_KINDS = (Scripted.name, Ticket.name)


class Casting:
    def __init__(self, options: Options) -> None:
        self._options = options

    def phrasings(self, scenarios: Sequence[Scenario]) -> list[dict[str, Callable[[], Customer]]]:
        """For each scenario, what makes the customer of each phrasing that is to be played."""
        return [
            {
                next(iter(scenario.script.opens)) if scenario.script else "plain": cast(
                    scenario, self._options.customer
                )
            }
            for scenario in scenarios
        ]


def cast(scenario: Scenario, kind: str | None = None) -> Callable[[], Customer]:
    """What makes the customer of each trial: by default, the scripted one where there is a script."""
    if kind is not None and kind not in _KINDS:
        raise BadInput(unknown("customer", kind, _KINDS))
    place = scenario.place / "customer"
    if kind != Ticket.name and scenario.script:
        return partial(Scripted, scenario.script)
    if kind == Scripted.name:
        raise place.error("there is no script, only a ticket. Use --customer ticket.")
    if scenario.ticket is None:
        raise place.error(
            "the customer must make a choice during the conversation, which a ticket cannot. "
            "Use --customer scripted, or leave this scenario out with --only."
        )
    return partial(Ticket, scenario.ticket)
