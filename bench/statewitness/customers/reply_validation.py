"""What a model must not say as a customer, and asking it again when it does."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from statewitness.core.history import Ending
from statewitness.core.mentions import folded, mentions, numbers
from statewitness.core.usage import Usage
from statewitness.models.model import Model, NoReply

TRIES = 3
T = TypeVar("T")

_MARKUP = re.compile(
    r"</?\s*(?:think\w*|thought|reason\w*|analysis|scratchpad|plan|stop|end)\b[^>]*>|<\||◁|###|"
    r"\[/?(?:think|inst|end|stop)\]|^\W*(?:agent|assistant|customer|user|system|客服|顾客)\W{0,2}[:：]",
    re.IGNORECASE | re.MULTILINE,
)
_EMAIL = re.compile(r"[a-z0-9][a-z0-9._+-]*@[a-z0-9-]+(?:\.[a-z0-9-]+)+")
_CODE = re.compile(
    r"(?<![a-z0-9_-])(?:[a-z][a-z_-]*\d[a-z0-9_-]*|\d+[a-z]+\d[a-z0-9]*|\d+(?:-\d+)+|\d{4,}(?![.\d]))"
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"({'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b"
_DAY = r"(\d\d?)(?:st|nd|rd|th)?\b"
_SMALL_COUNT = 12


class Slip(Exception):
    """Its message tells the model what to put right."""


class Prompter:
    """One trial's use of a model."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self.usage = Usage()

    def ask(self, messages: Sequence[dict[str, Any]], accept: Callable[[str], T]) -> T:
        """Only the reply's content is read: reasoning fields go nowhere."""
        *before, last = messages
        note = ""
        for _ in range(TRIES):
            reply = self._model.complete([*before, last | {"content": last["content"] + note}])
            self.usage += reply.usage
            content = reply.message.get("content")
            try:
                if not isinstance(content, str) or not content.strip() or reply.finish_reason == "length":
                    raise Slip("it was empty or cut off")
                return accept(content.strip())
            except Slip as slip:
                problem = str(slip)
            note = f"\n\n(Not from the agent: your last try was thrown away, as {problem}. Try again.)"
        raise NoReply(Ending.CUSTOMER_ERROR, f"{TRIES} replies were unusable; the last, as {problem}.")


def check_words(text: str, given: str) -> None:
    """Raise `Slip` at markup, or at an id, e-mail address, date or amount that is not in `given`."""
    if markup := _MARKUP.search(text):
        raise Slip(f"it holds the marker {markup[0].strip()!r}")
    if invented := next(_unsourced(text, given), None):
        raise Slip(f"it states {invented}, which the customer was never given")


def check_kept(text: str, draft: str) -> None:
    if dropped := next(_unsourced(draft, text), None):
        raise Slip(f"it leaves out {dropped}")


def _unsourced(text: str, source: str) -> Iterator[str]:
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
    """A whole part of a longer id counts, such as a card's last digits. Dates are compared apart."""
    return bool(_dates(code) or re.search(rf"(?<!\d){re.escape(code)}(?!\d)", source))


def _dates(text: str) -> set[tuple[int, int]]:
    named = [*re.findall(rf"\b{_MONTH}\.? {_DAY}", text)]
    named += [(month, day) for day, month in re.findall(rf"\b{_DAY}(?: of)? {_MONTH}", text)]
    figures = re.findall(r"\d{4}[-/](\d\d?)[-/](\d\d?)", text) + re.findall(r"(\d\d?) ?月 ?(\d\d?)", text)
    figures += re.findall(r"(?<![\d/])(\d\d?)/(\d\d?)/\d\d", text)
    dates = {(_MONTHS.index(m) + 1, int(d)) for m, d in named} | {(int(m), int(d)) for m, d in figures}
    return {(month, day) if month <= 12 else (day, month) for month, day in dates if min(month, day) <= 12}
