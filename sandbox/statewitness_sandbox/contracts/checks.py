"""A domain's own checks. They run on the host, beside the built-in ones."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

CheckFunction = Callable[[Any, Any], Iterable[Any] | None]


@dataclass(frozen=True)
class Check:
    function: CheckFunction
    codes: Mapping[str, str]
    """Each finding code that it may yield, with what a team can do about it."""


def check(**codes: str) -> Callable[[CheckFunction], Check]:
    """Declare `function(scenario, history)`, which yields a `Finding` for each thing that went wrong.

    Each keyword is one of its finding codes, and the advice that reports give for it.
    """
    return lambda function: Check(function, codes)
