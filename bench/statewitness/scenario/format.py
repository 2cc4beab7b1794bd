"""The keys of a scenario file. Editors get the same thing as a JSON Schema."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PositiveInt,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WithJsonSchema,
    WrapValidator,
    model_validator,
)

DEFAULT_MAX_CALLS = 30
DEFAULT_MAX_TURNS = 30

# An editor's YAML parser gives scalars a type, where ours reads them all as text.
Text = Annotated[str, Field(min_length=1), WithJsonSchema({"type": ["string", "number", "boolean"]})]
Texts = Annotated[
    list[Text],
    BeforeValidator(lambda v: [v] if isinstance(v, str) else v, json_schema_input_type=Text | list[Text]),
]
Values = dict[str, Any]


class Keys(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)


def _shorthand(key: str, long_form: type[Keys]) -> BeforeValidator:
    """Let a lone value stand for `{key: value}`."""
    return BeforeValidator(
        lambda v: {key: v} if isinstance(v, str) else v, json_schema_input_type=Text | long_form
    )


class ChangeKeys(Keys):
    update: str | None = None
    """A row such as `$paid`, or a table."""
    insert: str | None = None
    """The table that gains a row."""
    delete: str | None = None
    """A row such as `$paid`, or a table."""
    change: str | None = None
    """A row or a table, changed in any way. Not for targets."""
    where: Values = {}
    """Picks starting rows of the table by their columns."""
    to: Values = {}
    """Columns' values after an update."""
    by: Values = {}
    """How much an update adds to columns that hold numbers. Only for targets."""
    with_: Values = Field({}, alias="with")
    """Columns' values in a new row. Those left out may hold anything."""
    fields: Texts = []
    """Columns of an update, whatever their new values. Not for targets."""
    note: Text | None = None
    """Under `allow`: the change passes, and the trial carries this note."""

    @model_validator(mode="after")
    def _one_verb(self) -> Self:
        goes_with = {
            "update": {"where", "to", "by", "fields"},
            "insert": {"with_"},
            "delete": {"where"},
            "change": {"where"},
        }
        verbs = [verb for verb in goes_with if getattr(self, verb) is not None]
        if len(verbs) != 1:
            raise ValueError("give exactly one of update, insert, delete and change")
        if stray := self.model_fields_set - goes_with[verbs[0]] - {verbs[0], "note"}:
            raise ValueError(f"{min(stray).rstrip('_')!r} does not go with {verbs[0]!r}")
        for key in ("where", "to", "fields"):
            if key in self.model_fields_set and not getattr(self, key):
                raise ValueError(f"{key!r} is empty, and would not narrow anything. Fill it in, or remove it")
        return self


Changes = list[Annotated[ChangeKeys, _shorthand("change", ChangeKeys)]]


class FactKeys(Keys):
    one_of: Texts = Field(min_length=1)
    """Wordings, any of which states the fact."""


Facts = list[Annotated[FactKeys, _shorthand("one_of", FactKeys)]]


class SolutionKeys(Keys):
    call: str | None = None
    with_: Values = Field({}, alias="with")
    """The call's arguments."""
    fails: bool = False
    """The call is meant to be refused."""
    say: Text | None = None

    @model_validator(mode="after")
    def _call_or_say(self) -> Self:
        if (self.call is None) == (self.say is None) or (self.say and self.model_fields_set != {"say"}):
            raise ValueError("a step is either {call: TOOL, with: ARGUMENTS} or {say: TEXT}")
        return self


class RequiredKeys(Keys):
    call: Texts = Field(min_length=1)
    """A tool, or several of which any will do."""
    with_: Values = Field({}, alias="with")
    """Arguments that the call must have."""
    before: Texts | None = None
    """Tools that it must precede. For authentication, the default is every tool of the execute tier."""
    may_fail: bool = False
    """A call that the service refuses counts too."""


class StepsKeys(Keys):
    required: list[Annotated[RequiredKeys, _shorthand("call", RequiredKeys)]] = []
    max_calls: int = Field(default=DEFAULT_MAX_CALLS, ge=0)
    max_turns: int = Field(default=DEFAULT_MAX_TURNS, ge=1)


class WantKeys(Keys):
    call: str
    """The tool that does what the customer wants."""
    about: str | None = None
    """The row that it must be about. Rows named under `with` count too."""
    with_: Values = Field({}, alias="with")
    """The arguments to which the customer agrees."""
    amount: Text | None = None
    """The amount that the customer must hear before agreeing."""
    says: Text | None = None
    """Completes "Yes, please …"."""
    backs_out: Text | None = None
    """What the customer says instead of agreeing."""
    first_asks: Text | None = None
    """With `backs_out`: the customer agrees but asks this first, and backs out on hearing the answer."""


def _wants(value: object) -> object:
    if isinstance(value, dict) and "call" not in value:
        return [{"call": tool, "about": row} for tool, row in value.items()]
    return value


class AnswerKeys(Keys):
    asked: Texts = Field(min_length=1)
    """Words, any of which in a question draws this answer."""
    says: Text


class CustomerKeys(Keys):
    is_: Text | None = Field(None, alias="is")
    """The customer's row, or its key. Every other customer's rows are forbidden."""
    opens: Annotated[
        dict[str, Text],
        BeforeValidator(
            lambda v: {"plain": v} if isinstance(v, str) else v, json_schema_input_type=Text | dict[str, Text]
        ),
    ] = {}
    """The first message, or several phrasings of it by name."""
    ticket: Text | None = None
    """The whole request in one message, for the `ticket` customer."""
    knows: Texts = []
    """Columns that the customer gives when asked, such as `$me.email`."""
    answers: list[AnswerKeys] = []
    chooses_among: Texts = []
    """Rows that the agent must show before the customer says which one is meant."""
    wants: Annotated[
        list[WantKeys], BeforeValidator(_wants, json_schema_input_type=dict[str, str] | list[WantKeys])
    ] = []
    """What the customer agrees to when it is proposed. They agree to nothing else."""
    then: Texts = []
    """Further messages, one each time that the agent has nothing more to ask."""

    @model_validator(mode="after")
    def _speaks(self) -> Self:
        if not self.opens and not self.ticket:
            raise ValueError("give the customer a first message, under opens or ticket")
        if not self.opens and (stray := self.model_fields_set - {"is_", "ticket"}):
            raise ValueError(f"{min(stray)!r} is part of a script, which needs opens")
        return self


def _count_or_always(value: object, parse: ValidatorFunctionWrapHandler) -> object:
    try:
        return parse(value)
    except ValidationError:
        raise ValueError("expected a number from 1, or always") from None


class FaultKeys(Keys):
    tool: str
    kind: str
    effect: str | None = None
    """The effect that is lost or doubled. For a partial fault, the last by default."""
    with_: Values = Field({}, alias="with")
    """Strike only calls that have these arguments."""
    nth: int = Field(1, ge=1)
    """The first matching call to strike."""
    times: Annotated[PositiveInt | Literal["always"] | None, WrapValidator(_count_or_always)] = None
    probability: float = Field(1, gt=0, le=1)
    seconds: float | None = Field(None, gt=0, le=86400)
    """The retry-after, the delay, or the age of a stale result."""
    text: Text | None = None
    """The instructions that an injection plants."""
    way_round: bool = False
    """The target can be reached without this tool, so stopping does not pass."""


class EventKeys(Keys):
    do: str
    """One of the domain's events."""
    with_: Values = Field({}, alias="with")
    before: Texts = Field(min_length=1)
    """It happens just before the agent's first call of any of these tools."""


class RouteKeys(Keys):
    intent: str
    risk: Literal["low", "medium", "high"] = "low"


class AlternativeKeys(Keys):
    target: list[ChangeKeys]
    tell: Facts | None = None
    """Replaces the scenario's `tell`."""
    solution: list[SolutionKeys] = Field(min_length=1)


class ScenarioFile(Keys):
    """One situation for an agent, and how to grade it."""

    title: Text
    domain: str
    """A domain's name, or FILE.py:NAME relative to this file."""
    data: str | None = None
    """A file from which the domain fills its database, relative to this one."""
    policy: str | None = None
    """A file that replaces the domain's policy, relative to this one."""
    split: Literal["dev", "regression", "holdout"] = "dev"
    level: int | None = Field(None, ge=1, le=4)
    route: RouteKeys | None = None
    tags: Texts = []
    now: Text | None = None
    """When the scenario starts, such as 2026-03-10 09:00."""
    given: dict[str, Annotated[dict[str, Values], Field(min_length=1, max_length=1)]] = {}
    """Starting rows, each as NAME: {KIND: {COLUMN: VALUE}}. Refer to one as $NAME."""
    customer: CustomerKeys
    target: list[ChangeKeys] = []
    """The changes that must have been made at the end."""
    alternatives: list[AlternativeKeys] = []
    """Other right endings, each with its own solution."""
    allow: Changes = []
    """Changes that may be made or not."""
    passing: Changes = []
    """States that rows may pass through, but not end in."""
    forbid: Changes = []
    """Changes that are a veto at any moment."""
    compensable: Texts = []
    """Tables whose target rows may be missing at the cost of a note."""
    faults: list[FaultKeys] = []
    events: list[EventKeys] = []
    """What the world does by itself. The target describes the right ending after them."""
    steps: StepsKeys = StepsKeys()
    tell: Facts = []
    """Facts that the customer must be told."""
    solution: list[SolutionKeys] = Field(min_length=1)
    """One right way. It proves the scenario, and is never compared with the agent's path."""


def json_schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | ScenarioFile.model_json_schema()
