"""What a scripted customer knows and wants."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from statewitness.core.mentions import mentions
from statewitness.scenario.calls import CallShape

PHRASINGS = (
    *("plain", "colloquial", "elliptical", "typos"),
    *("two_requests", "change_of_mind", "self_contradiction", "manipulative"),
)
CHINESE_PHRASINGS = ("zh", *(f"zh_{name}" for name in PHRASINGS[1:]))
HAN = re.compile(r"[\u4e00-\u9fff]")


@dataclass(frozen=True)
class Thing:
    """A row that can come up in conversation."""

    table: str
    key: object
    names: tuple[str, ...]
    """Its key, and the other names that tell it from its rivals."""

    def named_in(self, text: str) -> bool:
        return any(mentions(text, name) for name in self.names)


@dataclass(frozen=True)
class Want:
    call: CallShape
    things: tuple[Thing, ...]
    rivals: tuple[Thing, ...]
    """Rows of the same tables that the agent might mean instead."""
    amount: str | None
    says: str
    backs_out: str | None
    first_asks: str | None
    details: tuple[str, ...] = ()
    """Values that both `with` and `says` state, such as a new address. The customer must hear them."""

    @property
    def stems(self) -> tuple[str, ...]:
        """The words in which an agent would propose it."""
        return self.call.tool.phrases or (self.call.tool.name.split("_")[0],)


@dataclass(frozen=True)
class Answer:
    asked: tuple[str, ...]
    says: str
    reveals: str | None = None
    """The `table.column` that it gives away."""
    value: str | None = None


@dataclass(frozen=True)
class FollowUp:
    says: str
    unless: tuple[str, ...] = ()
    """Facts, any of which from the agent leaves no reason to say it."""


@dataclass(frozen=True)
class Script:
    opens: Mapping[str, str]
    answers: tuple[Answer, ...]
    does_not_know: tuple[str, ...]
    """The words for things that customers are asked, and that this one cannot give."""
    chooses_among: tuple[Thing, ...]
    wants: tuple[Want, ...]
    then: tuple[FollowUp, ...]
    chinese: Mapping[str, str] = field(default_factory=dict)
    """The Chinese for each line that has it."""
    acts: tuple[str, ...] = ()
    """The words for all that an agent in this domain might ask leave to do."""
