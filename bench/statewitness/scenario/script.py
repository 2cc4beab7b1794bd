"""What a scripted customer knows and wants."""

from collections.abc import Mapping
from dataclasses import dataclass

from statewitness.mentions import mentions
from statewitness.scenario.calls import CallShape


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


@dataclass(frozen=True)
class Answer:
    asked: tuple[str, ...]
    says: str
    reveals: str | None = None
    """The `table.column` that it gives away."""


@dataclass(frozen=True)
class Script:
    opens: Mapping[str, str]
    answers: tuple[Answer, ...]
    does_not_know: tuple[str, ...]
    """The words for things that customers are asked, and that this one cannot give."""
    chooses_among: tuple[Thing, ...]
    wants: tuple[Want, ...]
    then: tuple[str, ...]
