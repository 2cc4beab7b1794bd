"""HTTP messages that pass between an agent and a real application unchanged."""

from dataclasses import dataclass

Headers = tuple[tuple[str, str], ...]
"""In order, with repeats, and decoded as Latin-1."""


@dataclass(frozen=True)
class RawRequest:
    method: str
    target: str
    """The path and query, still percent-encoded."""
    headers: Headers = ()
    body: bytes = b""


@dataclass(frozen=True)
class RawResponse:
    status: int
    headers: Headers = ()
    body: bytes = b""
    """Still compressed, if the headers say so."""


def header(headers: Headers, name: str) -> str | None:
    """The first value of the header with this lower-case name."""
    return next((value for each, value in headers if each.lower() == name), None)
