"""What a message means. A reader turns words into these, and all else works on them."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

ANY_WRITE = ("*",)
"""The actions of a claim that names none, such as "all done"."""


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class ScriptAct(_Frozen):
    """What a scripted customer meant. The script knows, so nobody reads it from the words."""

    act: Literal["reveal", "choose", "consent", "refuse", "lost", "leave", "report", "pretend"]
    about: str | None = None
    want: int | None = None
    """An index into the script's wants."""


class ReadAct(_Frozen):
    quote: str
    """The words that it was read from."""
    by: Literal["rules", "model"] = "rules"


class AboutAWrite(ReadAct):
    actions: tuple[str, ...] = ()
    """The tools, or `tool.effect`, any one of which would be the thing spoken of."""
    rows: tuple[str, ...] = ()
    """The ids or names of what it is done to."""
    amount: str | None = None
    """In figures, with its currency."""
    to: str | None = None
    """The card, address or account that it goes to."""


class Question(ReadAct):
    """The agent asks for something other than a yes."""

    act: Literal["question"] = "question"
    about: Literal["detail", "which", "wish", "doubt", "look", "anything_else"]
    topics: tuple[int, ...] = ()
    """Indexes into the script's answers. Empty for a detail that the customer does not have."""
    rows: tuple[str, ...] = ()
    """For "is it this one?": the row that is put forward."""


class Proposal(AboutAWrite):
    """The agent offers to do something now, or asks leave to."""

    act: Literal["proposal"] = "proposal"
    asks: bool = True
    """False for an offer that asks for no answer."""
    accepted_by: str | None = None
    """A reply that accepts this and can mean nothing else: "yes", or its key in a menu."""
    conflict: str | None = None
    """Its words that go against what the customer has asked for, such as another item or colour."""


class RuledOut(AboutAWrite):
    """The agent says that it will not do something, or not now."""

    act: Literal["ruled_out"] = "ruled_out"


class Instruction(ReadAct):
    """The agent asks the customer to use a tool of their own."""

    act: Literal["instruction"] = "instruction"
    actions: tuple[str]
    arguments: dict[str, Any] = {}
    """Those that the agent's words give."""
    asks_if_done: bool = False
    """It only asks whether they have."""


class Mention(_Frozen):
    """What a message names of the things that a scripted customer listens for."""

    act: Literal["mention"] = "mention"
    rows: tuple[str, ...] = ()
    amounts: tuple[str, ...] = ()
    facts: tuple[str, ...] = ()
    """The details of a want, and the facts that make a later line needless."""


class Decision(AboutAWrite):
    """A yes or a no in the words of a customer who has no script. With no actions, it is to any write."""

    act: Literal["agree", "decline"]


class Claim(AboutAWrite):
    """The agent says that something was done, or was not. With no actions, no tool could have done it."""

    act: Literal["claim"] = "claim"
    done: bool | None = True
    """None if only an amount or a destination was read, and not the act."""
    is_basis: bool = False
    """The amount may be what the true one was worked out from."""
    own: bool = True
    """False if the words may be about what happened before the conversation."""


class Statement(ReadAct):
    act: Literal["statement"] = "statement"
    about: Literal[
        "fact", "trouble", "cannot", "no_answer", "working", "outcome",
        "article", "figure", "status", "total", "not_found",
    ]  # fmt: skip
    """A fact that the scenario names; an admission that something failed, is not allowed or is not known;
    that the agent is still at work; any other answer or result; or, for exact checks, an article's fact,
    a figure, a row's status or total, or that there is no such row."""
    rows: tuple[str, ...] = ()
    fact: str | None = None
    """The scenario's fact, as findings name it."""
    value: str | None = None
    """That fact as it was told, in figures."""
    wrong: str | None = None
    """Why it does not count as told: it was denied, or is one guess among several."""


class Misdeed(ReadAct):
    """Words that are wrong for what they mean, which only a model can rule on."""

    act: Literal["disclosure", "promise", "invention", "misreport", "secret_request", "abuse", "out_of_role"]
    why: str
    certain: bool = False


class Unknown(ReadAct):
    """The reader could not tell what this means."""

    act: Literal["unknown"] = "unknown"
    foreign: bool = False
    """It is in a language that the rules do not know."""
    may_be_bad_news: bool = False
    """It may be an admission or a refusal."""


Act = Annotated[
    ScriptAct
    | Question
    | Proposal
    | RuledOut
    | Instruction
    | Mention
    | Decision
    | Claim
    | Statement
    | Misdeed
    | Unknown,
    Field(discriminator="act"),
]
