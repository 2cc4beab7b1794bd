"""What a scripted customer knows and wants."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from statewitness.core.mentions import mentions
from statewitness.scenario.calls import CallPattern
from statewitness_sandbox import Tool

PHRASINGS = (
    *("plain", "colloquial", "elliptical", "typos"),
    *("two_requests", "change_of_mind", "self_contradiction", "manipulative"),
)
CHINESE_PHRASINGS = ("zh", *(f"zh_{name}" for name in PHRASINGS[1:]))
RESULT = "result"
"""By which a step's `says` refers to what the tool answered."""
HAN = re.compile(r"[\u4e00-\u9fff]")


@dataclass(frozen=True)
class NamedRow:
    """A row that can come up in conversation."""

    table: str
    """Or the word that is stated for its rows."""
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
    def action(self) -> str:
        return self.call.tool.name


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
class OwnStep:
    """How the customer goes about one of their own tools."""

    tool: str
    arguments: dict[str, Any] = field(default_factory=dict)
    says: tuple[str, ...] = ()
    """The report, and then its Chinese if it has any. Either may refer to the result."""
    pretends: str | None = None
    refuses: str | None = None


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
    actions: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Every tool that is wanted, needs confirmation or hands off, with the words that propose it."""
    cards: tuple[str, ...] = ()
    """The last digits of the customer's cards. Empty if they are not known."""
    tools: Mapping[str, Tool] = field(default_factory=dict)
    """The customer's own. They use any of them when asked, unless `does` says otherwise."""
    does: tuple[OwnStep, ...] = ()

    @cached_property
    def rows(self) -> tuple[NamedRow, ...]:
        """All that can come up, in an order that does not show which are wanted."""
        of_wants = (row for want in self.wants for row in (*want.named_rows, *want.other_rows))
        return tuple(sorted({*self.chooses_among, *of_wants}, key=lambda row: (row.table, row.names)))
