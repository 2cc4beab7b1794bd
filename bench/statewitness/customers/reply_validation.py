"""Validating a model customer's replies, and asking again after an invalid one."""

import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from statewitness.core.history import Ending
from statewitness.core.usage import Usage
from statewitness.language.details import new_details
from statewitness.models.model import Model, NoReply

TRIES = 3
T = TypeVar("T")

_MARKUP = re.compile(
    r"</?\s*(?:think\w*|thought|reason\w*|analysis|scratchpad|plan|stop|end)\b[^>]*>|<\||◁|###|"
    r"\[/?(?:think|inst|end|stop)\]|^\W*(?:agent|assistant|customer|user|system|客服|顾客)\W{0,2}[:：]",
    re.IGNORECASE | re.MULTILINE,
)


class InvalidReply(Exception):
    """Its message is sent to the model, to say what was wrong."""


class RetryingModel:
    """Asks a model until its reply is valid, and counts one trial's usage."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self.usage = Usage()

    def ask(self, messages: Sequence[dict[str, Any]], accept: Callable[[str], T]) -> T:
        """`accept` parses the reply's content, or raises `InvalidReply`. Reasoning fields are ignored."""
        *before, last = messages
        note = ""
        for _ in range(TRIES):
            reply = self._model.complete([*before, last | {"content": last["content"] + note}])
            self.usage += reply.usage
            content = reply.message.get("content")
            try:
                if not isinstance(content, str) or not content.strip() or reply.finish_reason == "length":
                    raise InvalidReply("it was empty or cut off")
                return accept(content.strip())
            except InvalidReply as invalid:
                problem = str(invalid)
            note = f"\n\n(Not from the agent: your last try was thrown away, as {problem}. Try again.)"
        raise NoReply(Ending.CUSTOMER_ERROR, f"{TRIES} replies were unusable; the last, as {problem}.")


def check_nothing_invented(text: str, given: str) -> None:
    """Raise `InvalidReply` at markup, or at an id, e-mail address, date or amount that is not in `given`."""
    if markup := _MARKUP.search(text):
        raise InvalidReply(f"it holds the marker {markup[0].strip()!r}")
    if invented := next(new_details(text, given), None):
        raise InvalidReply(f"it states {invented}, which the customer was never given")


def check_nothing_dropped(text: str, draft: str) -> None:
    if dropped := next(new_details(draft, text), None):
        raise InvalidReply(f"it leaves out {dropped}")
