"""The three kinds of error: the user's input, a service's refusal, and a broken sandbox."""

from collections.abc import Iterable
from difflib import get_close_matches


class BadInput(Exception):
    """The user's files or options are wrong, and nothing was run. The message says what to fix."""


class Refused(Exception):
    """A service turns a call down. The agent is shown the code and the message."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


class SandboxError(Exception):
    """The sandbox broke during a trial, which is never the agent's fault."""


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` is not a `kind`, with the nearest match or else the choices."""
    choices = list(known)
    problem = f"unknown {kind} {name[:80]!r}."
    by_folded = {choice.casefold(): choice for choice in choices}
    if nearest := get_close_matches(name[:80].casefold(), by_folded, n=1):
        return f"{problem} Did you mean {by_folded[nearest[0]]!r}?"
    if not choices:
        return f"{problem} There are none here."
    return f"{problem} Choose from: {', '.join(choices[:30])}{' …' if len(choices) > 30 else ''}"
