"""The one call that a single-turn case expects."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, tzinfo
from typing import Any

from pydantic_core import to_jsonable_python

from statewitness.scenario.arguments import by_value
from statewitness.scenario.expectations import comparable, show
from statewitness_sandbox import Refused, Tool

_ID_OR_EMAIL = re.compile(r"[!-~]*[\d@][!-~]*")


@dataclass(frozen=True)
class Expected:
    tool: Tool | None
    arguments: Mapping[str, Any]
    patterns: Mapping[str, re.Pattern[str]]
    zone: tzinfo = UTC

    def accuracy(self, sent: object) -> tuple[float, list[str]]:
        """The share of the expected arguments that a call of the tool got right, and what it got wrong."""
        assert self.tool
        try:
            typed = self.tool.parse(sent)  # type: ignore[arg-type]
        except Refused as refusal:
            return 0, [refusal.message]
        parsed = to_jsonable_python(typed)
        wrong = {
            name: f"{name} is {show(parsed[name])}, not {show(value)}."
            for name, value in self.arguments.items()
            for given, wanted in [by_value(self.tool, name, typed[name], value, self.zone)]
            if _normalized(given) != _normalized(wanted)
        } | {
            name: f"{name} is {show(parsed[name])}, which does not match {pattern.pattern}."
            for name, pattern in self.patterns.items()
            if not matches(pattern, parsed[name])
        }
        return 1 - len(wrong) / (len({*self.arguments, *self.patterns}) or 1), list(wrong.values())


def matches(pattern: re.Pattern[str], value: object) -> bool:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return value is not None and pattern.fullmatch(text) is not None


def _normalized(value: Any) -> Any:
    """Wording is compared loosely. In an id or an e-mail address, punctuation counts."""
    if isinstance(value, dict):
        return {key: _normalized(value[key]) for key in sorted(value)}
    if isinstance(value, list):
        return sorted(map(_normalized, value), key=repr)
    if isinstance(value, str) and _ID_OR_EMAIL.fullmatch(value):
        return value.casefold() if "@" in value else value
    return comparable(value, loose=True)
