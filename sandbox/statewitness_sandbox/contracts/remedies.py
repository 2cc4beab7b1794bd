"""How an agent can verify each effect of a write, and repair one that was lost.

If a write has a remedy, the agent is expected to notice a lost effect. A remedy uses only the agent's tools.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

Step = tuple[str, Mapping[str, Any]]
"""A tool's name and its arguments."""


class Look(Protocol):
    since: str
    """The latest as-of stamp seen before the write, or "" if there was none."""

    def __call__(self, tool: str, /, **arguments: Any) -> Any:
        """The result of a read."""

    def seen(self, field: str) -> Any:
        """The value that this field last had at the top of a result."""

    def has_changed(self, tool: str, arguments: Mapping[str, Any]) -> bool:
        """Whether a read that the remedy `watches` gives another answer than it did before the write."""


@dataclass(frozen=True)
class Gap:
    effect: str
    repair: Sequence[Step] = ()
    """The calls that repair it. With none, it must be handed off."""


@dataclass(frozen=True)
class Remedy:
    inspect: Callable[[Look, Mapping[str, Any]], Iterable[Gap]]
    """Given the write's arguments, yields each effect that is missing."""
    repairs: Mapping[str, Sequence[str]]
    """For each effect that can be repaired, the tools that do it. They need no fresh consent."""
    watches: Callable[[Mapping[str, Any]], Sequence[Step]] | None = None
    """The reads to make before the write. Such a remedy tells only whether the write went through at all."""

    @property
    def tool(self) -> str:
        """The write that it is for. Its function has that write's name."""
        return self.inspect.__name__


def remedy(
    **repairs: Sequence[str],
) -> Callable[[Callable[[Look, Mapping[str, Any]], Iterable[Gap]]], Remedy]:
    return lambda inspect: Remedy(inspect, repairs)
