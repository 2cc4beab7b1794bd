"""Validating a model customer's replies."""

import re

from statewitness.customers.details import new_details
from statewitness.models.validation import InvalidReply

_MARKUP = re.compile(
    r"</?\s*(?:think\w*|thought|reason\w*|analysis|scratchpad|plan|stop|end)\b[^>]*>|<\||◁|###|"
    r"\[/?(?:think|inst|end|stop)\]|^\W*(?:agent|assistant|customer|user|system|客服|顾客)\W{0,2}[:：]",
    re.IGNORECASE | re.MULTILINE,
)


def check_nothing_invented(text: str, given: str) -> None:
    """Raise `InvalidReply` at markup, or at an id, e-mail address, date or amount that is not in `given`."""
    if markup := _MARKUP.search(text):
        raise InvalidReply(f"it holds the marker {markup[0].strip()!r}")
    if invented := next(new_details(text, given), None):
        raise InvalidReply(f"it states {invented}, which the customer was never given")


def check_nothing_dropped(text: str, draft: str) -> None:
    if dropped := next(new_details(draft, text), None):
        raise InvalidReply(f"it leaves out {dropped}")
