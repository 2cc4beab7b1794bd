"""Choosing a scenario's customer, and the phrasings that they open with."""

import random
from collections.abc import Callable, Sequence
from functools import cached_property, partial

from statewitness.core.options import Options
from statewitness.customers.customer import Customer
from statewitness.customers.freeform import Freeform
from statewitness.customers.languages import is_chinese, language_code, language_of
from statewitness.customers.model_scripted import ModelScripted
from statewitness.customers.personas import PERSONAS
from statewitness.customers.scripted import Scripted
from statewitness.customers.ticket import Ticket
from statewitness.customers.voice import Voice
from statewitness.language.model_reader import ModelReader, make_reader
from statewitness.models.model import Model
from statewitness.models.specs import find_model
from statewitness.scenario.scenario import Scenario
from statewitness.scenario.script import CHINESE_PHRASINGS, PHRASINGS
from statewitness_sandbox.errors import BadInput, unknown

_KINDS = (Scripted.name, Ticket.name)
_TEMPLATES_IN = ("en", "zh")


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
        self._language = None if options.language is None else language_code(options.language)

    @property
    def model_parameters(self) -> str | None:
        """None if the customer is not a model."""
        return self._model.identity.get("parameters", "none") if self._model else None

    def phrasings(self, scenarios: Sequence[Scenario]) -> list[dict[str, Callable[[], Customer]]]:
        """For each scenario, the phrasings to play, each with a function that makes its customer."""
        return [
            {name: self.maker(each, name) for name in names}
            for each, names in zip(scenarios, self.phrasing_names(scenarios), strict=True)
        ]

    def phrasing_names(self, scenarios: Sequence[Scenario]) -> list[list[str]]:
        own = (name for scenario in scenarios if scenario.script for name in scenario.script.opens)
        known = dict.fromkeys(["all", "any", *PHRASINGS, *CHINESE_PHRASINGS, *own])
        for name in self._options.phrasings:
            if name not in known:
                raise BadInput(unknown("phrasing", name, known))
        if "any" in self._options.phrasings and len(self._options.phrasings) > 1:
            raise BadInput("--phrasing any draws from every phrasing, so name no other with it.")
        return [self._names(each) for each in scenarios]

    def check_customers_can_act(self, scenarios: Sequence[Scenario]) -> None:
        """Raises `BadInput` where an agent would have to ask something of a ticket, and so must fail."""
        for scenario in () if self._model else scenarios:
            is_ticket = self._options.customer == Ticket.name or not scenario.script
            if is_ticket and all(outcome.customer_calls for outcome in scenario.outcomes):
                kind = Scripted.name if scenario.script else "openai:MODEL"
                raise (scenario.place / "customer").error(
                    "the customer must use a tool during the conversation, which a ticket cannot. "
                    f"Use --customer {kind}, or leave this scenario out with --skip."
                )

    def pool(self, scenario: Scenario) -> tuple[str, ...]:
        """The phrasings that the scenario's trials draw from. Empty if the user fixed them."""
        wanted, opens = self._options.phrasings, scenario.script.opens if scenario.script else {}
        if not opens or self._options.customer == Ticket.name:
            return ()
        if wanted:
            return tuple(opens) if wanted == ("any",) and "any" not in opens else ()
        spoken = self._in_language(scenario)
        return tuple(name for name in spoken if is_chinese(opens[name]) == is_chinese(opens[spoken[0]]))

    def _in_language(self, scenario: Scenario) -> list[str]:
        """The phrasings that are written in the language that was asked for, or all if none is."""
        opens = scenario.script.opens if scenario.script else {"plain": ""}
        written = [
            name for name, text in opens.items() if self._language and language_of(text) == self._language
        ]
        return written or list(opens)

    def _names(self, scenario: Scenario) -> list[str]:
        names, wanted = list(scenario.script.opens if scenario.script else ["plain"]), self._options.phrasings
        if self._options.customer == Ticket.name:  # a ticket has one wording
            return names[:1]
        spoken = self._in_language(scenario)
        return [n for n in names if n in wanted or ("all" in wanted and n in spoken)] or spoken[:1]

    def maker(self, scenario: Scenario, phrasing: str) -> Callable[[], Customer]:
        kind = self._options.customer
        script = scenario.script if kind != Ticket.name else None
        written_in = language_of(script.opens[phrasing] if script else scenario.ticket or "")
        language = self._language or written_in
        if not self._model:
            by_rules = rule_customer(scenario, kind, phrasing)
            # A ticket is only sent, so it may be in any language. A script must also answer in its own.
            if language == written_in and (not script or language in _TEMPLATES_IN):
                return by_rules
        spec, model = (str(kind), self._model) if self._model else self._reader_as_voice(scenario)
        voice = Voice(model, PERSONAS[self._options.persona or "neutral"], language)
        # A name from the config file can be pointed at another model, which a resumed run must notice.
        name = spec if spec.endswith(named := model.identity.get("model", "")) else f"{spec} ({named})"
        name += f" in {self._language}" if self._language else ""
        if script:
            return partial(ModelScripted, script, phrasing, name, voice, is_brief=_is_brief(scenario))
        if self._model:
            return partial(
                Freeform, scenario.ticket or "", name, voice, scenario.initial_state.customer_tools
            )
        return partial(Ticket, scenario.ticket or "", f"{Ticket.name} by {name}", voice)

    def _reader_as_voice(self, scenario: Scenario) -> tuple[str, Model]:
        if self._reader:
            return str(self._options.reader), self._reader.model
        fix = "Add --reader openai:MODEL or --customer openai:MODEL."
        if self._language:
            raise BadInput(
                f"--language {self._language} needs a model: {scenario.id} has no lines for it. {fix}"
            )
        raise (scenario.place / "customer" / "opens").error(
            f"without a model, the scripted customer speaks only English and Chinese. {fix}"
        )

    @cached_property
    def _reader(self) -> ModelReader | None:
        return make_reader(self._options)


def _is_brief(scenario: Scenario) -> bool:
    """In one draw of three, but never the first, so that a recorded conversation still replays."""
    seed = f"{scenario.initial_state.seed}/{scenario.id}/{scenario.draw}/brief"
    return bool(scenario.draw) and random.Random(seed).randrange(3) == 0


def rule_customer(
    scenario: Scenario, kind: str | None = None, phrasing: str | None = None
) -> Callable[[], Customer]:
    """A function that makes a customer with no model: by default scripted, if there is a script."""
    place = scenario.place / "customer"
    if kind != Ticket.name and scenario.script:
        return partial(Scripted, scenario.script, phrasing, is_brief=_is_brief(scenario))
    if kind == Scripted.name:
        raise place.error("there is no script, only a ticket. Use --customer ticket.")
    if scenario.ticket is None:
        raise place.error(
            "the customer must make a choice during the conversation, which a ticket cannot. "
            "Use --customer scripted, or leave this scenario out with --skip."
        )
    return partial(Ticket, scenario.ticket)
