"""The model requests of one trial, of every role, and what they cost."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

from statewitness.core.usage import Usage
from statewitness.models.model import Model, ModelReply
from statewitness.models.reply_cache import ReplyCache
from statewitness_sandbox.hashing import digest

Role = Literal["customer", "reader", "judge"]
"""Those that a model can have besides the agent's."""


class ModelRequests:
    def __init__(self, cache: ReplyCache | None = None) -> None:
        self.usage: Usage | None = None
        self.saved: Usage | None = None
        """The usage of the replies that came from the cache."""
        self.paid_for: dict[str, Any] = {}
        """The replies that this trial added to the cache."""
        self.usage_of: dict[Role, Usage] = {}
        self._cache = cache

    def ask(self, role: Role, model: Model, messages: Sequence[dict[str, Any]]) -> ModelReply:
        """Raises `NoReply`."""
        reply = model.complete(messages)
        self.usage_of[role] = reply.usage + self.usage_of.get(role)
        return reply

    def reply_to(self, request: object, ask: Callable[[], ModelReply]) -> ModelReply:
        """The cached reply if a sweep has paid for this request before, and otherwise `ask()`."""
        if self._cache is None:
            reply, is_new = ask(), True
        else:
            key = digest(request)
            stored, is_new = self._cache.get_or_ask(key, lambda: ask().model_dump())
            reply = ModelReply.model_validate(stored)
            if is_new:
                self.paid_for[key] = stored
        if is_new:
            self.usage = reply.usage + self.usage
        else:
            self.saved = reply.usage + self.saved
        return reply
