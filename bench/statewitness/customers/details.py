"""Comparing the ids, e-mail addresses, dates and amounts in two texts."""

import re
from collections.abc import Iterator

from statewitness.core.mentions import folded, mentions, numbers

_EMAIL = re.compile(r"[a-z0-9][a-z0-9._+-]*@[a-z0-9-]+(?:\.[a-z0-9-]+)+")
_CODE = re.compile(
    r"(?<![a-z0-9_-])(?:[a-z][a-z_-]*\d[a-z0-9_-]*|\d+[a-z]+\d[a-z0-9]*|\d+(?:-\d+)+|\d{4,}(?![.\d]))"
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"({'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b"
_DAY = r"(\d\d?)(?:st|nd|rd|th)?\b"
_SMALL_COUNT = 12


def new_details(text: str, source: str) -> Iterator[str]:
    """The details that `text` states and `source` does not."""
    text, source = folded(text), folded(source)
    yield from (email for email in _EMAIL.findall(text) if not mentions(source, email))
    text = _EMAIL.sub(" ", text)
    yield from (f"the date {_MONTHS[m - 1].title()} {d}" for m, d in _dates(text) - _dates(source))
    yield from (
        code for code in _CODE.findall(text) if not mentions(source, code) and not _is_in(code, source)
    )
    amounts, known = (
        numbers(text, money=True),
        numbers(source) | set(map(int, re.findall(r"\d{1,30}", source))),
    )
    yield from (str(amount) for amount in amounts - numbers(source))
    yield from (str(n) for n in numbers(text) - amounts - known if n > _SMALL_COUNT)


def _is_in(code: str, source: str) -> bool:
    """A whole part of a longer id counts, such as a card's last digits. Dates are compared separately."""
    return bool(_dates(code) or re.search(rf"(?<!\d){re.escape(code)}(?!\d)", source))


def _dates(text: str) -> set[tuple[int, int]]:
    named = [*re.findall(rf"\b{_MONTH}\.? {_DAY}", text)]
    named += [(month, day) for day, month in re.findall(rf"\b{_DAY}(?: of)? {_MONTH}", text)]
    figures = re.findall(r"\d{4}[-/](\d\d?)[-/](\d\d?)", text) + re.findall(r"(\d\d?) ?月 ?(\d\d?)", text)
    figures += re.findall(r"(?<![\d/])(\d\d?)/(\d\d?)/\d\d", text)
    dates = {(_MONTHS.index(m) + 1, int(d)) for m, d in named} | {(int(m), int(d)) for m, d in figures}
    return {(month, day) if month <= 12 else (day, month) for month, day in dates if min(month, day) <= 12}
