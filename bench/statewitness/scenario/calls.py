"""Patterns that match tool calls, and bans on such calls."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic_core import to_jsonable_python

from statewitness.scenario.expectations import comparable
from statewitness_sandbox import Refused, Tool


@dataclass(frozen=True)
class CallPattern:
    """Calls of one tool that have at least these arguments."""

    tool: Tool
    arguments: Mapping[str, Any]
    about: object = None
    """A key that one of the arguments must hold."""

    def fits(self, tool: str, arguments: Any) -> bool:
        if tool != self.tool.name:
            return False
        try:
            parsed = to_jsonable_python(self.tool.parse(arguments))
        except Refused:
            return False
        return (self.about is None or self.about in parsed.values()) and all(
            comparable(parsed[name], loose=True) == comparable(value, loose=True)
            for name, value in self.arguments.items()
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
