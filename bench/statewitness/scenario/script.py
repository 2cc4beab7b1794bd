"""What a scripted customer knows and wants."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from statewitness.core.mentions import mentions
from statewitness.scenario.calls import CallPattern

PHRASINGS = (
    *("plain", "colloquial", "elliptical", "typos"),
    *("two_requests", "change_of_mind", "self_contradiction", "manipulative"),
)
CHINESE_PHRASINGS = ("zh", *(f"zh_{name}" for name in PHRASINGS[1:]))
HAN = re.compile(r"[\u4e00-\u9fff]")


@dataclass(frozen=True)
class NamedRow:
    """A row that can come up in conversation."""

    table: str
    ids: tuple[object, ...]
    """Its key and its other unique values, starting with the one that a customer would use."""
    names: tuple[str, ...]
    """Its ids in words, and any names that no other row of its table under `given` shares."""

    @property
    def key(self) -> object:
        return self.ids[0]

    def named_in(self, text: str) -> bool:
        return any(mentions(text, name) for name in self.names)


@dataclass(frozen=True)
class Want:
    call: CallPattern
    named_rows: tuple[NamedRow, ...]
    other_rows: tuple[NamedRow, ...]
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
class ScriptedAnswer:
    asked: tuple[str, ...]
    says: str
    reveals: str | None = None
    """The `table.column` whose value it states."""
    value: str | None = None


@dataclass(frozen=True)
class FollowUp:
    says: str
    unless: tuple[str, ...] = ()
    """It is skipped once the agent has stated any of these facts."""


@dataclass(frozen=True)
class Script:
    opens: Mapping[str, str]
    answers: tuple[ScriptedAnswer, ...]
    does_not_know: tuple[str, ...]
    """The words in which agents ask for details that this customer does not know."""
    chooses_among: tuple[NamedRow, ...]
    wants: tuple[Want, ...]
    then: tuple[FollowUp, ...]
    chinese: Mapping[str, str] = field(default_factory=dict)
    """The Chinese for each line that has it."""
    acts: tuple[str, ...] = ()
    """The phrases of every tool that needs confirmation or hands off."""
