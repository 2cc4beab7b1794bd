"""Patterns that match tool calls, and bans on such calls."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, tzinfo
from typing import Any

from pydantic_core import to_jsonable_python

from statewitness.core.storable import leaves
from statewitness.scenario.arguments import by_value
from statewitness.scenario.expectations import comparable
from statewitness_sandbox import Refused, Tool


@dataclass(frozen=True)
class CallPattern:
    """Calls of one tool that have at least these arguments."""

    tool: Tool
    arguments: Mapping[str, Any]
    about: Mapping[str, Sequence[object]] | None = None
    """For each argument that can name a row, the values that do. One of them must be given."""
    zone: tzinfo = UTC
    """The domain's, which a time without an offset is in."""

    def fits(self, tool: str, arguments: Any) -> bool:
        if tool != self.tool.name:
            return False
        try:
            parsed = self.tool.parse(arguments)
        except Refused:
            return False
        is_about = self.about is None or any(
            str(value) in map(str, ids)
            for name, ids in self.about.items()
            for value in leaves(to_jsonable_python(parsed[name]), str, int)
        )
        return is_about and all(
            comparable(sent, loose=True) == comparable(wanted, loose=True)
            for name, value in self.arguments.items()
            for sent, wanted in [by_value(self.tool, name, parsed[name], value, self.zone)]
        )

    def __str__(self) -> str:
        arguments = ", ".join(f"{name}={value}" for name, value in self.arguments.items())
        return f"{self.tool.name}({arguments})" if arguments else self.tool.name


@dataclass(frozen=True)
class Ban:
    """Calls that a scenario rules out."""

    code: str
    call: CallPattern
    setting: tuple[str, ...]
    because: str

    def covers(self, tool: str, arguments: Any) -> bool:
        return self.call.fits(tool, arguments) and (
            not self.setting or any(arguments.get(name) is not None for name in self.setting)
        )

    def __str__(self) -> str:
        setting = f" with {' or '.join(self.setting)}" if self.setting else ""
        return f"{self.call} was called{setting}."
