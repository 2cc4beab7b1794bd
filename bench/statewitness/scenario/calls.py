"""Patterns that match tool calls, and bans on such calls."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, tzinfo
from typing import Any

from pydantic_core import to_jsonable_python

from statewitness.core.storable import leaves
from statewitness.scenario.arguments import by_value, is_plain
from statewitness.scenario.expectations import comparable
from statewitness.scenario.results import is_deferred
from statewitness_sandbox import Refused, Tool
from statewitness_sandbox.contracts.urls import ids_in_url

_Names = tuple[str, ...]


@dataclass(frozen=True)
class CallPattern:
    """Calls of one tool that have at least these arguments."""

    tool: Tool
    arguments: Mapping[str, Any]
    about: Mapping[str, Sequence[object]] | None = None
    """For each argument that can name a row, the values that do. One of them must be given."""
    zone: tzinfo = UTC
    """The domain's, which a time without an offset is in."""

    def __post_init__(self) -> None:
        # What a solution takes from an earlier result differs by trial, so any value fits there.
        known = {name: value for name, value in self.arguments.items() if not is_deferred(value)}
        object.__setattr__(self, "arguments", known)

    def fits(self, tool: str, arguments: Any) -> bool:
        if tool != self.tool.name:
            return False
        try:
            parsed = self.tool.parse(arguments)
        except Refused:
            return False
        is_about = self.about is None or any(
            text in map(str, ids)
            for name, ids in self.about.items()
            for value in leaves(to_jsonable_python(parsed[name]), str, int)
            for text in [str(value), *(part for _, part in ids_in_url(value)[:1])]
        )
        return is_about and all(
            comparable(sent, loose=True) == comparable(wanted, loose=True)
            for name, value in self.arguments.items()
            for sent, wanted in [by_value(self.tool, name, parsed[name], value, self.zone)]
        )

    def __str__(self) -> str:
        arguments = ", ".join(f"{name}={value}" for name, value in self.arguments.items())
        return f"{self.tool.name}({arguments})" if arguments else self.tool.name


class CallPatterns:
    """Patterns of one tool, filed by their plain values, so that a call is tried only against a few."""

    def __init__(self, tool: Tool, patterns: Sequence[CallPattern]) -> None:
        self._tool = tool
        self._patterns = patterns
        self._filed: dict[_Names, dict[_Names, dict[str, list[CallPattern]]]] = {}

    def any_fits(self, arguments: Any) -> bool:
        try:
            parsed = self._tool.parse(arguments)
        except Refused:
            return False
        plain = tuple(name for name, value in parsed.items() if is_plain(value))
        if plain not in self._filed:
            filed = self._filed[plain] = {}
            for pattern in self._patterns:
                names = tuple(name for name in plain if name in pattern.arguments)
                filed.setdefault(names, {}).setdefault(_key(pattern.arguments, names), []).append(pattern)
        return any(
            pattern.fits(self._tool.name, arguments)
            for names, by_key in self._filed[plain].items()
            for pattern in by_key.get(_key(parsed, names), ())
        )


def _key(arguments: Mapping[str, Any], names: _Names) -> str:
    return repr([comparable(arguments[name], loose=True) for name in names])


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
