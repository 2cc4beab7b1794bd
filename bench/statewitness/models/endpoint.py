"""A model on a server, whatever its API. This is the one layer that retries."""

import json
import logging
import random
import threading
import time
from collections.abc import Sequence
from typing import Any

from statewitness.core.chat import decoded
from statewitness.core.config import ModelKeys, Prices
from statewitness.core.storable import storable, storable_text
from statewitness.core.usage import Usage
from statewitness.models.anthropic_messages import MESSAGES
from statewitness.models.api import Completion, Json, Tokens
from statewitness.models.baton import BATON
from statewitness.models.model import ModelReply, NoReply
from statewitness.models.openai_chat import CHAT
from statewitness.models.openai_responses import RESPONSES
from statewitness.models.provider_errors import Complaint, Trouble, complaint_of, trouble_of, wait_hint
from statewitness.models.rate_limit import pace_of
from statewitness.models.request_fixes import NO_NULL_CONTENT, Mend, mend_for
from statewitness.models.transport import Answer, Transport

log = logging.getLogger(__name__)

_APIS = {"chat": CHAT, "responses": RESPONSES, "messages": MESSAGES}
_RETRIES_IF_NEVER_REACHED = 2  # more likely a wrong URL than an outage


class Endpoint:
    def __init__(
        self, keys: ModelKeys, api: str, transport: Transport, key_env: str | None, timeout: float
    ) -> None:
        self._keys = keys
        self._api = _APIS[api]
        self._transport = transport
        self._key_env = key_env
        self._timeout = timeout
        self._model = keys.model.partition(":")[2]
        address, limit = transport.address, keys.requests_per_minute
        self._label = f"{self._model} at {address}"
        self._pace = pace_of(str(address), self._model, limit) if limit else None
        parameters = {self._api.renamed.get(name, name): value for name, value in keys.parameters.items()}
        self._chosen = parameters | keys.extra_body
        # A null takes a default away.
        merged = {**self._api.defaults, **self._chosen}
        self._settings = {name: value for name, value in merged.items() if value is not None}
        self._mends: dict[str, Mend] = {} if keys.null_content else {"content": NO_NULL_CONTENT}
        self._warnings: tuple[str, ...] = ()
        self._reached = False
        self._lock = threading.Lock()
        optional = {
            "query": address.public_query,
            "parameters": json.dumps(self._settings, sort_keys=True) if self._settings else "",
            "null_content": "" if keys.null_content else "false",
        }
        self.identity = {"model": self._model, "base_url": str(address), "api": api}
        self.identity |= {name: value for name, value in optional.items() if value}

    def complete(self, messages: Sequence[Json], tools: Sequence[Json] = ()) -> ModelReply:
        request = {"model": self._model, **self._api.request(messages, tools), **self._settings}
        deadline, retries, waited = time.monotonic() + self._timeout, 0, 0.0
        while True:
            deadline += self._pace.wait() if self._pace else 0  # our own queue is not the server's delay
            body, mends = request, self._mends
            for made in mends.values():
                body = made.apply(body)
            started = time.monotonic()
            answer = self._transport.post(self._api.path, body, deadline)
            self._reached = self._reached or answer.status is not None
            if completion := self._read(answer):
                return self._reply(completion, body, time.monotonic() - started, retries)
            complaint = complaint_of(answer)
            trouble = trouble_of(complaint, self._chosen)
            mend = mend_for(complaint.text, body) if trouble.kind == "refused" else None
            if mend and mend.about not in mends:
                with self._lock:
                    self._mends = self._mends | {mend.about: self._mends.get(mend.about, mend)}
                self._warn(mend.note)
            elif trouble.kind != "outage":
                raise self._failure(answer, complaint, trouble)
            elif isinstance(pause := self._pause(answer, retries, waited, deadline), Trouble):
                raise self._failure(answer, complaint, pause)
            else:
                with BATON.passed_on():
                    time.sleep(pause)
                retries, waited = retries + 1, waited + pause

    def _read(self, answer: Answer) -> Completion | None:
        if answer.status != 200:
            return None
        try:
            body: Any = decoded(answer.text)
            return None if body.get("error") else self._api.read(_sound(body))
        except (LookupError, TypeError, ValueError, AttributeError, RecursionError):
            return None

    def _reply(self, completion: Completion, body: Json, seconds: float, retries: int) -> ModelReply:
        if "temperature" in body and completion.message.get("reasoning_content"):
            self._warn("is thinking, and some providers then ignore the temperature")
        tokens = completion.tokens
        usage = Usage(
            requests=1,
            input_tokens=tokens.input,
            output_tokens=tokens.output,
            seconds=round(seconds, 4),
            cost=_cost(tokens, self._keys.prices),
            retries=retries,
            warnings=self._warnings,
        )
        return ModelReply(
            message=completion.message,
            calls=completion.calls,
            finish_reason=completion.finish_reason,
            usage=usage,
        )

    def _pause(self, answer: Answer, retries: int, waited: float, deadline: float) -> float | Trouble:
        """How long to wait before trying again, or why not to."""
        hint, budget = wait_hint(answer), self._keys.retry_seconds
        if hint is not None and hint > budget:
            return Trouble("halt", f"It asks for a wait of {hint:,.0f} s, and retry_seconds is {budget:g}.")
        # Jitter keeps trials that were turned away together from coming back together.
        if hint is None:
            pause = min(0.5 * 2.0**retries, 30) * random.uniform(0.5, 1)
        else:
            pause = max(hint, min(hint * random.uniform(1, 1.25), budget - waited))
        most = self._keys.retries if self._reached else min(self._keys.retries, _RETRIES_IF_NEVER_REACHED)
        if time.monotonic() + pause >= deadline:
            return Trouble("final", f"There was no reply within --timeout {self._timeout:g}.")
        if retries >= most or waited + pause > budget:
            return Trouble("final", f"Gave up after {retries + 1} {'tries' if retries else 'try'}.")
        return pause

    def _warn(self, what: str) -> None:
        with self._lock:
            if (warning := f"{self._label} {what}.") not in self._warnings:
                self._warnings += (warning,)
                log.warning("%s", warning)

    def _failure(self, answer: Answer, complaint: Complaint, trouble: Trouble) -> NoReply:
        what = {None: "could not be reached", 200: "gave no completion"}.get(answer.status)
        said = " ".join(self._transport.hide(complaint.message).split())[:500].rstrip(".")
        advice = self._key_advice() if trouble.kind == "key" else trouble.advice
        detail = f"{self._label} {what or f'answered {answer.status}'}: {said or 'no reason given'}. {advice}"
        # A parameter that the user chose is refused, and will be in every trial.
        halts = trouble.kind in ("key", "halt") or (trouble.kind == "refused" and bool(trouble.advice))
        return NoReply(trouble.ending, storable_text(detail.strip()), halts=halts)

    def _key_advice(self) -> str:
        if self._transport.has_key:
            return f"Check the key in {self._key_env}."
        return f"No key was sent: set {self._key_env or 'key_env in the config file'}."


def _sound(value: Any) -> Any:
    """As `storable`, except that arguments become text first, where a NaN among them is still seen."""
    try:
        json.dumps(value, allow_nan=False)
        return storable(value)
    except (ValueError, RecursionError):
        return storable(_arguments_as_text(value))


def _arguments_as_text(value: Any) -> Any:
    if isinstance(value, list):
        return [_arguments_as_text(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key: json.dumps(item)
        if key in ("arguments", "input") and isinstance(item, dict)
        else _arguments_as_text(item)
        for key, item in value.items()
    }


def _cost(tokens: Tokens, prices: Prices | None) -> float | None:
    if prices is None or tokens.input is None or tokens.output is None:
        return None
    cost = tokens.input * prices.input + tokens.output * prices.output
    for amount, price in ((tokens.cached, prices.cached_input), (tokens.cache_written, prices.cache_write)):
        cost += 0 if price is None else amount * (price - prices.input)
    return cost / 1e6
