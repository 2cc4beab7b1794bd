"""Where a trial keeps what it has paid for, so that a later attempt at it does not pay again."""

from typing import Any, Literal, Protocol

from statewitness.core.history import Record
from statewitness.core.usage import Usage

Role = Literal["customer", "reader", "judge"]
"""Those that a model can have besides the agent's."""


class StoreEntry(Record):
    """A later entry with the same key replaces an earlier one's `value`. The usage of both counts."""

    key: str
    kind: Role | Literal["agent", "conversation", "discard"]
    """Whose reply it is; or a finished conversation; or the end of a value that must not be replayed."""
    usage: Usage | None = None
    value: dict[str, Any] | None = None
    """None if there is nothing to replay."""


class ReplyStore(Protocol):
    """It holds the entries of one trial, so two trials that make the same request stay independent."""

    def load(self) -> list[StoreEntry]:
        """Those of earlier attempts, the oldest first."""

    def may_ask(self) -> bool:
        """False if the run has stopped, or its budget is spent."""

    def add(self, entry: StoreEntry) -> None:
        """Returns once it is on disk."""


def replies_in(entries: list[StoreEntry]) -> dict[str, Any]:
    """The replies that can still be replayed, by key."""
    latest = {entry.key: entry for entry in entries}
    return {key: entry.value for key, entry in latest.items() if entry.value and entry.kind != "conversation"}
