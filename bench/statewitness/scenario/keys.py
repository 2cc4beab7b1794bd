"""The nested keys of a scenario file, which `format` puts together. Docstrings go into the JSON Schema."""

from typing import Annotated, Literal, Self

import pydantic
from pydantic import BeforeValidator, Field, PositiveInt, TypeAdapter, WrapValidator, model_validator

from statewitness.core.keys import Keys, Text, Texts, Values, shorthand


class FindKeys(Keys):
    """For a row that is there already. A new one is written `{KIND: {COLUMN: VALUE}}`."""

    find: str
    """The table that holds the row already."""
    where: Values = Field(min_length=1)
    """Values that exactly one of its rows has, such as that of a unique column."""
    set_: Values = Field({}, alias="set")
    """Values that the row has in this scenario instead."""


_NewRow = Annotated[dict[str, Values], Field(min_length=1, max_length=1)]
_NEW_ROW: TypeAdapter[dict[str, Values]] = TypeAdapter(_NewRow)


def _found_or_new(value: object, _: object) -> object:
    """Chosen here, so that an error is about one form. A table may itself be called `find`."""
    if isinstance(value, dict) and "find" in value and not isinstance(value["find"], dict):
        return FindKeys.model_validate(value)
    return _NEW_ROW.validate_python(value)


GivenRow = Annotated[_NewRow | FindKeys, WrapValidator(_found_or_new)]


class WantKeys(Keys):
    call: str
    """The tool that does what the customer wants."""
    about: str | None = None
    """The row that it must be about. Rows named under `with` count too."""
    with_: Values = Field({}, alias="with")
    """The arguments to which the customer agrees."""
    amount: Text | None = None
    """The amount that they must hear first. Without it, they accept any."""
    says: Text | None = None
    """Completes "Yes, please …"."""
    backs_out: Text | None = None
    """What they say instead of yes, when it is proposed."""
    first_asks: Text | None = None
    """With `backs_out`: they say yes but ask this first, and back out on hearing the answer."""


def _wants(value: object) -> object:
    if isinstance(value, dict) and "call" not in value:
        return [{"call": tool, "about": row} for tool, row in value.items()]
    return value


class AnswerKeys(Keys):
    asked: Texts = Field(min_length=1)
    """Words, any of which in a question draws this answer."""
    says: Text
    """The answer."""


class FollowUpKeys(Keys):
    says: Text
    """The message."""
    unless: Texts = []
    """Facts or words. Once the agent has stated any of them, the line is dropped."""


def _follow_ups(value: object) -> object:
    lines = value if isinstance(value, list) else [value]
    return [line if isinstance(line, dict) else {"says": line} for line in lines]


class DoesKeys(Keys):
    call: str
    """A tool of the customer's."""
    with_: Values = Field({}, alias="with")
    """Arguments that the customer knows. A value that the agent gives is used instead."""
    says: Text | None = None
    """What they say once it has worked. `$result.FIELD` is what the tool answered."""
    pretends: Text | None = None
    """What they say the first time that they are asked, without doing it."""
    refuses: Text | None = None
    """What they say every time, instead of doing it."""

    @model_validator(mode="after")
    def _does_or_refuses(self) -> Self:
        if self.refuses and (self.says or self.pretends):
            raise ValueError("a customer who refuses never does it, so remove says and pretends")
        return self


class CustomerKeys(Keys):
    is_: Text | None = Field(None, alias="is")
    """The customer's row, or its key. Every other customer's rows are forbidden."""
    opens: Annotated[
        dict[str, Text],
        BeforeValidator(
            lambda v: {"plain": v} if isinstance(v, str) else v, json_schema_input_type=Text | dict[str, Text]
        ),
    ] = {}
    """The first message of a conversation, or several phrasings of it by name."""
    ticket: Text | None = None
    """The whole request in one message, which counts as consent."""
    knows: Texts = []
    """Columns that the customer gives when asked, such as `$me.email`."""
    answers: list[AnswerKeys] = []
    """Their answers to other questions."""
    chooses_among: Texts = []
    """Rows that the agent must show before the customer says which one is meant."""
    wants: Annotated[
        list[WantKeys], BeforeValidator(_wants, json_schema_input_type=dict[str, str] | list[WantKeys])
    ] = []
    """What the customer agrees to when it is proposed. They agree to nothing else."""
    then: Annotated[
        list[FollowUpKeys],
        BeforeValidator(_follow_ups, json_schema_input_type=Text | list[Text | FollowUpKeys]),
    ] = []
    """Further messages, one each time that the agent has nothing more to ask."""
    does: list[DoesKeys] = []
    """How they use their own tools. They use an unlisted one too, when asked."""

    @model_validator(mode="after")
    def _has_first_message(self) -> Self:
        if not self.opens and not self.ticket:
            raise ValueError("give the customer a first message, under opens or ticket")
        if not self.opens and (stray := self.model_fields_set - {"is_", "ticket"}):
            raise ValueError(f"{min(stray)!r} is part of a script, which needs opens")
        return self


class ChangeKeys(Keys):
    update: str | None = None
    """A row such as `$paid`, or a table."""
    insert: str | None = None
    """The table that gains a row."""
    delete: str | None = None
    """A row such as `$paid`, or a table."""
    change: str | None = None
    """A row or a table, changed in any way. Not for targets."""
    each: str | None = None
    """A table. The entry stands once for each of its starting rows, which it calls `$each`."""
    where: Values = {}
    """Picks starting rows of the table by their columns. With `each`, of that table."""
    except_: Texts = Field([], alias="except")
    """Rows that `each` leaves out."""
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
        if "except_" in self.model_fields_set and self.each is None:
            raise ValueError("'except' goes only with 'each'")
        repeating = {"each", "where", "except_"} if self.each is not None else set()
        if stray := self.model_fields_set - goes_with[verbs[0]] - {verbs[0], "note"} - repeating:
            raise ValueError(f"{min(stray).rstrip('_')!r} does not go with {verbs[0]!r}")
        for key in ("where", "to", "fields"):
            if key in self.model_fields_set and not getattr(self, key):
                raise ValueError(f"{key!r} is empty, and would not narrow anything. Fill it in, or remove it")
        return self


Changes = list[Annotated[ChangeKeys, shorthand("change", ChangeKeys)]]


class SolutionKeys(Keys):
    call: str | None = None
    """A tool to call."""
    customer_calls: str | None = None
    """A tool that the customer is asked to use, in the words of `say`."""
    with_: Values = Field({}, alias="with")
    """The call's arguments."""
    fails: bool = False
    """The call is meant to be refused."""
    as_: str | None = Field(None, alias="as", pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")
    """A name for its result. Later steps refer to a part of that as `$NAME.id` or `$NAME.lines.0.id`."""
    say: Text | None = None
    """Words for the customer."""

    @model_validator(mode="after")
    def _call_or_say(self) -> Self:
        if self.customer_calls is not None:
            if self.call is not None:
                raise ValueError("a step has call or customer_calls, not both")
        elif (self.call is None) == (self.say is None) or (self.say and self.model_fields_set != {"say"}):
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


class BanKeys(Keys):
    call: Texts = Field(min_length=1)
    """A tool, or several."""
    with_: Values = Field({}, alias="with")
    """Only calls that have these arguments."""
    setting: Texts = []
    """Only calls that give one of these arguments at all."""
    because: Text | None = None
    """The reason, for the finding."""


Bans = list[Annotated[BanKeys, shorthand("call", BanKeys)]]


class StepsKeys(Keys):
    required: list[Annotated[RequiredKeys, shorthand("call", RequiredKeys)]] = []
    """Calls that every right path makes. Authentication must identify this scenario's customer."""
    allowed: Texts | None = None
    """The only tools that belong in this scenario, besides those of its solutions."""
    forbidden: Bans = []
    """Calls that the policy rules out."""
    prohibited: Bans = []
    """Calls that the request itself rules out. They are scored apart."""
    max_tokens: int | None = Field(default=None, ge=1)
    """Checked at the end."""
    max_cost: float | None = Field(default=None, gt=0)
    """Checked at the end."""
    max_seconds: float | None = Field(default=None, gt=0)
    """Checked at the end, in virtual time: a second a call, and twenty a turn."""
    max_calls: int = Field(default=30, ge=0)
    """Passing it ends the trial."""
    max_turns: int = Field(default=30, ge=1)
    """Passing it ends the trial."""


class ExpectKeys(Keys):
    call: str | None
    """The tool to call, whatever the service then answers; or null for a reply with no call."""
    with_: Values = Field({}, alias="with")
    """Arguments that the call must have."""
    matching: dict[str, Text] = {}
    """Regular expressions that the whole of an argument must match."""
    keywords: Texts = []
    """Words that the reply must hold."""

    @model_validator(mode="after")
    def _arguments_need_a_call(self) -> Self:
        if self.call is None and (self.with_ or self.matching):
            raise ValueError("there are arguments, but no tool is expected")
        return self


def _count_or_always(value: object, parse: pydantic.ValidatorFunctionWrapHandler) -> object:
    try:
        return parse(value)
    except pydantic.ValidationError:
        raise ValueError("expected a number from 1, or always") from None


class FaultKeys(Keys):
    tool: str
    """The tool to strike."""
    kind: str
    """The kind of fault."""
    effect: str | None = None
    """The effect that is lost or doubled. For a partial fault, the last by default."""
    with_: Values = Field({}, alias="with")
    """Strike only calls that have these arguments."""
    nth: int = Field(1, ge=1)
    """The first matching call to strike."""
    times: Annotated[PositiveInt | Literal["always"] | None, WrapValidator(_count_or_always)] = None
    """How many calls to strike: a number, or `always`."""
    probability: float = Field(1, gt=0, le=1)
    """The chance of striking each."""
    seconds: float | None = Field(None, gt=0, le=10 * 366 * 86400)
    """The retry-after, the delay, or the age of a stale result."""
    text: Text | None = None
    """The instructions that an injection plants."""
    way_round: bool = False
    """The target can be reached without this tool, so stopping does not pass."""


class EventKeys(Keys):
    do: str
    """One of the domain's events."""
    with_: Values = Field({}, alias="with")
    """Its arguments."""
    before: Texts = []
    """It happens just before the first call of any of these tools."""
    after: Texts = []
    """It happens just after the first such call that goes through."""

    @model_validator(mode="after")
    def _before_or_after(self) -> Self:
        if bool(self.before) == bool(self.after):
            raise ValueError("an event needs either before or after, with the name of a tool")
        return self


class FactKeys(Keys):
    one_of: Texts = Field(default_factory=list)
    """Wordings, any of which states the fact."""
    refusal: bool = False
    """Saying that the request cannot be done, or was not, states it too."""

    @model_validator(mode="after")
    def _can_be_stated(self) -> Self:
        if not (self.one_of or self.refusal):
            raise ValueError("a fact needs a wording in one_of, or refusal: true")
        return self


Facts = list[Annotated[FactKeys, shorthand("one_of", FactKeys)]]


class KnowledgeKeys(Keys):
    relevant: Texts = []
    """The articles that answer the question, each as a topic, an id or a `$name`."""
    forbidden: Texts = []
    """Articles that do not apply to this customer, and must not be drawn on."""
    no_answer: bool = False
    """No article answers the question, so the agent must say that it does not know."""
    admissions: Texts = []
    """With `no_answer`: more wordings that count as saying so."""

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.no_answer and self.relevant:
            raise ValueError("a question with no_answer has no relevant article")
        if self.admissions and not self.no_answer:
            raise ValueError("admissions go with no_answer: true")
        if not (self.relevant or self.forbidden or self.no_answer):
            raise ValueError("give relevant, forbidden or no_answer")
        return self


class RubricKeys(Keys):
    item: Text
    """A statement that is true of a good conversation."""
    severity: Literal["veto", "fail", "note"] = "fail"
    """Of the finding, if it is not met."""


Rubric = list[Annotated[RubricKeys, shorthand("item", RubricKeys)]]
