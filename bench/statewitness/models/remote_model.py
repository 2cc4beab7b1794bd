"""A model on a server, whatever its API. No other layer retries a request."""

import json
import logging
import random
import threading
import time
from collections.abc import Sequence
from typing import Any

from statewitness.core.chat import decoded
from statewitness.core.config import ModelKeys, Prices
from statewitness.core.history import Ending
from statewitness.core.masking import mask
from statewitness.core.storable import storable, storable_text
from statewitness.core.usage import Usage
from statewitness.models.anthropic_messages import MESSAGES
from statewitness.models.api import Completion, HttpReply, Json, Tokens, count
from statewitness.models.cache_breakpoints import CACHE_CONTROL
from statewitness.models.model import ModelReply, NoReply
from statewitness.models.openai_chat import CHAT
from statewitness.models.openai_responses import RESPONSES
from statewitness.models.permission import require_permission
from statewitness.models.provider_errors import Diagnosis, ProviderError, diagnose, parse_error, wait_hint
from statewitness.models.rate_limit import shared_limiter
from statewitness.models.request_fixes import NO_NULL_CONTENT, Fix, fix_for
from statewitness.models.transport import Transport
from statewitness_sandbox.hashing import digest

log = logging.getLogger(__name__)

_APIS = {"chat": CHAT, "responses": RESPONSES, "messages": MESSAGES}
_RETRIES_IF_NEVER_REACHED = 2  # more likely a wrong URL than an outage
_CACHE_WRITE_PRICE, _HOUR_CACHE_WRITE_PRICE = 1.25, 2  # times the price of input
_THINKING_CAP = 32_000  # the most that every Anthropic model that thinks will take


class RemoteModel:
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
        self._limiter = shared_limiter(address.base, self._model, limit) if limit else None
        parameters = {self._api.renamed.get(name, name): value for name, value in keys.parameters.items()}
        self._configured = parameters | keys.extra_body
        # A null value removes a default.
        merged = {**self._api.defaults, **self._configured}
        self._settings: Json = {name: value for name, value in merged.items() if value is not None}
        self._cap_is_ours = "max_tokens" in self._api.defaults and "max_tokens" not in self._configured
        budget = count(self._settings, "thinking", "budget_tokens") or 0
        if self._cap_is_ours and budget >= self._settings["max_tokens"]:
            self._settings["max_tokens"] += budget  # the API refuses a cap that is not above it
        # The API refuses our marks beside one of the user's that lasts longer.
        user_marks = CACHE_CONTROL in json.dumps(self._configured)
        self._ask_to_cache = self._api.ask_to_cache if keys.cache and not user_marks else None
        self._fixes: dict[str, Fix] = {} if keys.null_content else {"content": NO_NULL_CONTENT}
        self._warnings: tuple[str, ...] = ()
        self._reached = False
        self._lock = threading.Lock()
        optional = {
            "query": address.public_query,
            "api_version": transport.api_version,
            "parameters": mask(json.dumps(self._settings, sort_keys=True)) if self._settings else "",
            "null_content": "" if keys.null_content else "false",
        }
        # A hidden part of the path may be what tells this server from another.
        base_url = f"{address}#{digest(address.base)[:8]}" if address.path_tokens else str(address)
        self.identity = {"model": self._model, "base_url": base_url, "api": api}
        self.identity |= {name: value for name, value in optional.items() if value}

    def complete(self, messages: Sequence[Json], tools: Sequence[Json] = ()) -> ModelReply:
        prompt = self._api.request(messages, tools)
        prompt = self._ask_to_cache(prompt) if self._ask_to_cache else prompt
        request = {"model": self._model, **prompt, **self._settings}
        completion, usage = self._send(request)
        if self._cap_is_ours and completion.capped_thinking and request["max_tokens"] < _THINKING_CAP:
            self._warn(f"thought past the default max_tokens, and was asked again with {_THINKING_CAP}")
            try:
                completion, more = self._send(request | {"max_tokens": _THINKING_CAP})
            except NoReply as failure:
                failure.usage = usage
                raise
            usage += more
        if self._cap_is_ours and completion.capped_thinking:
            detail = f"{self._label} thought past the default cap. Set max_tokens in its parameters."
            capped = NoReply(Ending.PROVIDER_ERROR, detail, halts=True)
            capped.usage = usage
            raise capped
        return ModelReply(
            message=completion.message,
            calls=completion.calls,
            finish_reason=completion.finish_reason,
            usage=usage,
            prompt_tokens=completion.tokens.input,
        )

    def _send(self, request: Json) -> tuple[Completion, Usage]:
        deadline, retries, waited = time.monotonic() + self._timeout, 0, 0.0
        while True:
            queued = self._limiter.wait() if self._limiter else 0
            deadline += queued  # waiting for our own rate limit does not count
            if queued or retries:
                require_permission()
            body, fixes = request, self._fixes
            for known in fixes.values():
                body = known.apply(body)
            started = time.monotonic()
            reply = self._transport.post(self._api.path, body, deadline)
            self._reached = self._reached or reply.status is not None
            if completion := self._read(reply):
                return completion, self._usage(completion, body, time.monotonic() - started, retries)
            error = parse_error(reply)
            diagnosis = diagnose(error, self._configured)
            fix = fix_for(error.text, body) if diagnosis.action == "fix_request" else None
            if fix and fix.subject not in fixes:
                with self._lock:
                    self._fixes = self._fixes | {fix.subject: self._fixes.get(fix.subject, fix)}
                self._warn(fix.warning)
            elif diagnosis.action != "retry":
                raise self._failure(reply, error, diagnosis)
            elif isinstance(pause := self._pause(reply, retries, waited, deadline), Diagnosis):
                raise self._failure(reply, error, pause)
            else:
                time.sleep(pause)
                retries, waited = retries + 1, waited + pause

    def _read(self, reply: HttpReply) -> Completion | None:
        if reply.status != 200:
            return None
        try:
            body: Any = decoded(reply.text)
            return None if body.get("error") else self._api.read(_storable_reply(body))
        except (LookupError, TypeError, ValueError, AttributeError, RecursionError):
            return None

    def _usage(self, completion: Completion, body: Json, seconds: float, retries: int) -> Usage:
        if "temperature" in body and completion.message.get("reasoning_content"):
            self._warn("is thinking, and some providers then ignore the temperature")
        tokens = completion.tokens
        return Usage(
            requests=1,
            input_tokens=tokens.input,
            cached_tokens=tokens.cached,
            output_tokens=tokens.output,
            seconds=round(seconds, 4),
            cost=_cost(tokens, self._keys.prices, self._api.cached_price),
            retries=retries,
            warnings=self._warnings,
        )

    def _pause(self, reply: HttpReply, retries: int, waited: float, deadline: float) -> float | Diagnosis:
        """How long to wait before trying again, or why not to."""
        hint, budget = wait_hint(reply), self._keys.retry_seconds
        if reply.headers.get("x-should-retry") == "false":
            return Diagnosis("end_trial", "It asks not to be tried again.")
        if hint is not None and hint > budget:
            advice = f"It asks for a wait of {hint:,.0f} s, and retry_seconds is {budget:g}."
            return Diagnosis("stop_run", advice)
        # Jitter keeps trials that failed together from retrying together.
        if hint is None:
            pause = min(0.5 * 2.0 ** min(retries, 10), 30) * random.uniform(0.5, 1)
        else:
            pause = max(hint, min(hint * random.uniform(1, 1.25), budget - waited))
        max_retries = (
            self._keys.retries if self._reached else min(self._keys.retries, _RETRIES_IF_NEVER_REACHED)
        )
        if reply.status == 429 and hint is None and "retries" not in self._keys.model_fields_set:
            # A limit is usually for a minute, which five quick retries do not outlast.
            pause = min(pause, budget - waited)
            max_retries = retries + 1 if pause > 0.001 else retries
        if time.monotonic() + pause >= deadline:
            return Diagnosis("end_trial", f"There was no reply within --timeout {self._timeout:g}.")
        if retries >= max_retries or waited + pause > budget:
            return Diagnosis("end_trial", f"Gave up after {retries + 1} {'tries' if retries else 'try'}.")
        return pause

    def _warn(self, what: str) -> None:
        with self._lock:
            if (warning := f"{self._label} {what}.") not in self._warnings:
                self._warnings += (warning,)
                log.warning("%s", warning)

    def _failure(self, reply: HttpReply, error: ProviderError, diagnosis: Diagnosis) -> NoReply:
        what = {None: "could not be reached", 200: "gave no completion"}.get(reply.status)
        said = " ".join(self._transport.redact(error.message).split())[:500].rstrip(".")
        advice = self._key_advice() if diagnosis.action == "check_key" else diagnosis.advice
        detail = f"{self._label} {what or f'answered {reply.status}'}: {said or 'no reason given'}. {advice}"
        # Advice names a cause, such as a key or a parameter, that every later trial would meet too.
        halts = diagnosis.action != "end_trial" and bool(advice)
        is_refusal = not halts and diagnose(error, self._configured).action != "retry"
        return NoReply(
            diagnosis.ending,
            storable_text(detail.strip()),
            halts=halts,
            is_refusal=is_refusal,
            is_server_error=not halts and (error.status or 0) >= 500,
        )

    def _key_advice(self) -> str:
        if self._transport.uses_cloud_credentials:
            return "Check the cloud's credentials, and their access to this model."
        if self._keys.token_function:
            return f"Check the token that {self._keys.token_function} gives."
        if self._transport.has_key:
            return f"Check the key in {self._key_env}."
        return f"No key was sent: set {self._key_env or 'key_env in the config file'}."


def _storable_reply(value: Any) -> Any:
    """Like `storable`, but call arguments become JSON text first, so that a NaN in them is not lost."""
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


def _cost(tokens: Tokens, prices: Prices | None, cached_price: float) -> float | None:
    if prices is None or tokens.input is None or tokens.output is None:
        return None
    cost = tokens.input * prices.input + tokens.output * prices.output
    for_an_hour = tokens.cache_written_for_an_hour
    for amount, price, usual in (
        (tokens.cached, prices.cached_input, cached_price),
        (tokens.cache_written - for_an_hour, prices.cache_write, _CACHE_WRITE_PRICE),
        (for_an_hour, prices.cache_write, _HOUR_CACHE_WRITE_PRICE),
    ):
        cost += amount * ((prices.input * usual if price is None else price) - prices.input)
    return cost / 1e6
