"""The model requests of one trial, of every role, and what they cost."""

import threading
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, suppress
from functools import partial
from typing import Any, Literal, NamedTuple

from statewitness.core.masking import apparent_secrets, known_secrets
from statewitness.core.storable import leaves
from statewitness.core.usage import Usage
from statewitness.models.api import Json
from statewitness.models.model import Model, ModelReply, NoReply
from statewitness.models.permission import permitted_by
from statewitness.models.reply_cache import ReplyCache
from statewitness.models.reply_store import ReplyStore, StoreEntry, replies_in
from statewitness.models.reply_store import Role as Role
from statewitness_sandbox.hashing import digest

_Source = Literal["model", "store", "cache"]
_Send = Callable[[Sequence[Json]], ModelReply]
_PING = [{"role": "user", "content": "Reply with the word OK."}]


class _Request(NamedTuple):
    key: str
    role: Role | Literal["agent"]
    messages: Sequence[Json]
    ask: Callable[[], ModelReply]
    send: _Send
    """Sends other messages to the same model."""


class ModelRequests:
    """A reply comes from the trial's own store, else from its sweep's cache, else from the model."""

    def __init__(self, cache: ReplyCache | None = None, store: ReplyStore | None = None) -> None:
        self.usage: Usage | None = None
        """Of the agent's replies that this trial paid for, in this attempt or an earlier one."""
        self.saved: Usage | None = None
        """Of the agent's replies that came from the cache."""
        self.usage_of: dict[Role, Usage] = {}
        """All that the other roles have cost in this trial, earlier attempts included."""
        self.replayed_seconds = 0.0
        """How long the replies that came from the store once took."""
        self._was_refused = False
        self._met_server_error: _Request | None = None
        self._cache = cache
        self._store = store
        self._entries: list[StoreEntry] | None = None
        self._replayable: dict[str, Any] = {}
        self._has_replayed = self._has_stored = False
        self._used: list[tuple[str, ModelReply]] = []
        self._times_asked: Counter[str] = Counter()
        self._secrets: set[str] = set()
        self._lock = threading.Lock()

    @property
    def paid_for(self) -> dict[str, Any]:
        """The replies that this trial added to the cache."""
        return dict(self._replayable) if self._cache else {}

    @property
    def only_replayed(self) -> bool:
        """True if this attempt used what an earlier one stored, and got no further."""
        return self._has_replayed and not self._has_stored

    def ask(
        self, role: Role, model: Model, messages: Sequence[Json], tools: Sequence[Json] = ()
    ) -> ModelReply:
        """Raises `NoReply`. The same question twice in a trial gets two answers."""
        # A server's address may change, and the model stay the same.
        settings = sorted(item for item in model.identity.items() if item[0] != "base_url")
        request = digest(role, settings, messages, *tools)
        with self._lock:
            self._times_asked[request] += 1
            key = digest(request, self._times_asked[request])
        ask = partial(model.complete, messages, tools)
        return self._get(_Request(key, role, messages, ask, model.complete))[0]

    def reply_to(self, messages: Sequence[Json], ask: Callable[[], ModelReply], send: _Send) -> ModelReply:
        """The agent's reply. `ask` is called only if it has not been paid for. `send` can ping its model."""
        reply, source = self._get(_Request(digest(messages), "agent", messages, ask, send))
        if source == "cache":
            self.saved = reply.usage + self.saved
        else:
            self.usage = reply.usage + self.usage
        return reply

    def would_fail_again(self) -> bool:
        """Whether a request failed for what it holds, and not in an outage. May send two more requests.

        A 5xx can be either. It is the request's if the server answers a ping, and then fails it once more.
        """
        if self._was_refused or not (request := self._met_server_error):
            return self._was_refused
        self._met_server_error = None
        with suppress(NoReply):
            with self._permitted():
                usage = request.send(_PING).usage
            self._add(StoreEntry(key="ping", kind=request.role, usage=usage))
            self._pay(request)  # if the outage has just ended, the next attempt replays this
        return self._met_server_error is not None

    def discard(self, replies: Iterable[ModelReply]) -> None:
        """These were unusable, so a later attempt must ask afresh."""
        unusable = set(map(id, replies))
        self._discard([key for key, reply in self._used if id(reply) in unusable])

    def discard_all(self) -> None:
        conversations = [entry.key for entry in self._load() if entry.kind == "conversation"]
        self._discard([*self._replayable, *conversations])

    def conversation(self, key: str) -> Json | None:
        """What an earlier attempt gave to `store_conversation`."""
        value = next((entry.value for entry in reversed(self._load()) if entry.key == key), None)
        self._has_replayed |= bool(value)
        return value

    def store_conversation(self, key: str, value: Json) -> None:
        self._add(StoreEntry(key=key, kind="conversation", value=value))

    def _get(self, request: _Request) -> tuple[ModelReply, _Source]:
        self._load()
        key, pay = request.key, partial(self._pay, request)
        source: _Source
        if value := self._replayable.get(key):
            source, self._has_replayed = "store", True
        else:
            value, is_new = self._cache.get_or_ask(key, pay) if self._cache else (pay(), True)
            source = "model" if is_new else "cache"
        reply = ModelReply.model_validate(value)
        with self._lock:
            self._used.append((key, reply))
            self.replayed_seconds += reply.usage.seconds if source == "store" else 0
        return reply, source

    def _permitted(self) -> AbstractContextManager[None]:
        return permitted_by(self._store.may_ask if self._store else None)

    def _pay(self, request: _Request) -> Json:
        key, role, messages, ask, _ = request
        try:
            with self._permitted():
                reply = ask()
        except NoReply as failure:
            self._was_refused = self._was_refused or failure.is_refusal
            if failure.is_server_error:  # the first is the one that ended the conversation
                self._met_server_error = self._met_server_error or request
            if failure.usage:
                self._add(StoreEntry(key=key, kind=role, usage=failure.usage))
            raise
        value = reply.model_dump()
        # Masking a reply could change a verdict, so one with a credential is counted and not kept.
        is_kept = (self._store or self._cache) and not self._has_secret(value, role, messages)
        self._add(StoreEntry(key=key, kind=role, usage=reply.usage, value=value if is_kept else None))
        return value

    def _add(self, entry: StoreEntry) -> None:
        entries = self._load()
        if self._store:
            self._store.add(entry)
        with self._lock:
            entries.append(entry)
            self._has_stored |= bool(entry.value)
            self._count(entry)
            self._replayable |= replies_in([entry])

    def _count(self, entry: StoreEntry) -> None:
        if entry.usage and entry.kind in ("customer", "reader", "judge"):
            self.usage_of[entry.kind] = entry.usage + self.usage_of.get(entry.kind)

    def _load(self) -> list[StoreEntry]:
        """Only when first needed, since most trials of a worker process ask no model."""
        with self._lock:
            if self._entries is None:
                self._entries = self._store.load() if self._store else []
                self._replayable = replies_in(self._entries)
                for entry in self._entries:
                    self._count(entry)
            return self._entries

    def _discard(self, keys: list[str]) -> None:
        for key in keys:
            self._replayable.pop(key, None)
            if self._cache:
                self._cache.discard(key)
            if self._store:
                self._store.add(StoreEntry(key=key, kind="discard"))

    def _has_secret(self, reply: Json, role: str, messages: Sequence[Json]) -> bool:
        """As in a record, what only looks like a credential is data if the agent was given it."""
        text = _text(reply)
        if role != "agent":  # its request quotes the agent, so nothing in it counts as given
            self._secrets.update(apparent_secrets(f"{_text(list(messages))}\n{text}"))
        elif apparent := apparent_secrets(text):
            given = _text([message for message in messages if message["role"] != "assistant"])
            self._secrets.update(secret for secret in apparent if secret not in given)
        return bool(known_secrets(text)) or any(secret in text for secret in tuple(self._secrets))


def _text(value: object) -> str:
    return "\n".join(leaves(value, str, keys=True))
