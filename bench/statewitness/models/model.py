"""What any role needs of a model. Messages and tools are in the form of OpenAI's Chat Completions."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from statewitness.core.history import Ending, Record
from statewitness.core.usage import Usage


class ModelReply(Record):
    message: dict[str, Any]
    calls: list[dict[str, Any]]
    finish_reason: Any
    usage: Usage


class NoReply(Exception):
    def __init__(self, ending: Ending, detail: str, *, halts: bool = False) -> None:
        super().__init__(detail)
        self.ending = ending
        self.detail = detail
        self.halts = halts
        """No later request would fare better, as with a bad key, so the run should stop."""


class Model(Protocol):
    @property
    def identity(self) -> Mapping[str, str]:
        """What tells it from another model. It never holds a key."""

    def complete(
        self, messages: Sequence[dict[str, Any]], tools: Sequence[dict[str, Any]] = ()
    ) -> ModelReply:
        """Raises `NoReply`. Safe to call from many threads."""
