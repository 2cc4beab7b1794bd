"""Choosing a scenario's customer, and the phrasings that they open with."""

from collections.abc import Callable, Sequence
from functools import partial

from statewitness.core.options import Options
from statewitness.customers.customer import Customer
from statewitness.customers.freeform import Freeform
from statewitness.customers.model_scripted import ModelScripted
from statewitness.customers.personas import PERSONAS
from statewitness.customers.scripted import Scripted
from statewitness.customers.ticket import Ticket
from statewitness.models.specs import find_model
from statewitness.scenario.scenario import Scenario
from statewitness.scenario.script import CHINESE_PHRASINGS, HAN, PHRASINGS
from statewitness_sandbox.errors import BadInput, unknown

_KINDS = (Scripted.name, Ticket.name)


class CustomerFactory:
    def __init__(self, options: Options) -> None:
        self._options = options
        kind, persona = options.customer, options.persona
        self._model = None if kind is None or kind in _KINDS else find_model(kind, options)
        if kind is not None and kind not in _KINDS and not self._model:
            raise BadInput(unknown("customer", kind, [*_KINDS, "openai:MODEL"]))
        if persona is not None and persona not in PERSONAS:
            raise BadInput(unknown("persona", persona, PERSONAS))
        if persona and not self._model:
            raise BadInput("--persona is for a model customer. Add --customer openai:MODEL.")

    def phrasings(self, scenarios: Sequence[Scenario]) -> list[dict[str, Callable[[], Customer]]]:
        """For each scenario, the phrasings to play, each with a function that makes its customer."""
        own = (name for scenario in scenarios if scenario.script for name in scenario.script.opens)
        known = dict.fromkeys(["all", "any", *PHRASINGS, *CHINESE_PHRASINGS, *own])
        for name in self._options.phrasings:
            if name not in known:
                raise BadInput(unknown("phrasing", name, known))
        if "any" in self._options.phrasings and len(self._options.phrasings) > 1:
            raise BadInput("--phrasing any draws from every phrasing, so name no other with it.")
        return [{name: self.maker(each, name) for name in self._names(each)} for each in scenarios]

    def pool(self, scenario: Scenario) -> tuple[str, ...]:
        """The phrasings that the scenario's trials draw from. Empty if the user fixed them."""
        wanted, opens = self._options.phrasings, scenario.script.opens if scenario.script else {}
        if not opens or self._options.customer == Ticket.name:
            return ()
        if wanted:
            return tuple(opens) if wanted == ("any",) and "any" not in opens else ()
        is_chinese = {name: bool(HAN.search(text)) for name, text in opens.items()}
        return tuple(name for name in opens if is_chinese[name] == is_chinese[next(iter(opens))])

    def _names(self, scenario: Scenario) -> list[str]:
        names, wanted = list(scenario.script.opens if scenario.script else ["plain"]), self._options.phrasings
        if self._options.customer == Ticket.name:  # a ticket has one wording
            return names[:1]
        return [name for name in names if name in wanted or "all" in wanted] or names[:1]

    def maker(self, scenario: Scenario, phrasing: str) -> Callable[[], Customer]:
        if not self._model:
            return rule_customer(scenario, self._options.customer, phrasing)
        # A name from the config file can be pointed at another model, which a resumed run must notice.
        spec, model = str(self._options.customer), self._model.identity.get("model", "")
        name = spec if spec.endswith(model) else f"{spec} ({model})"
        persona = PERSONAS[self._options.persona or "neutral"]
        if scenario.script:
            return partial(ModelScripted, scenario.script, phrasing, name, self._model, persona)
        return partial(Freeform, scenario.ticket or "", name, self._model, persona)


def rule_customer(
    scenario: Scenario, kind: str | None = None, phrasing: str | None = None
) -> Callable[[], Customer]:
    """A function that makes a customer with no model: by default scripted, if there is a script."""
    place = scenario.place / "customer"
    if kind != Ticket.name and scenario.script:
        return partial(Scripted, scenario.script, phrasing)
    if kind == Scripted.name:
        raise place.error("there is no script, only a ticket. Use --customer ticket.")
    if scenario.ticket is None:
        raise place.error(
            "the customer must make a choice during the conversation, which a ticket cannot. "
            "Use --customer scripted, or leave this scenario out with --only."
        )
    return partial(Ticket, scenario.ticket)
