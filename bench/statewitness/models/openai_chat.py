"""One Chat Completions endpoint: the request, and what each kind of failure means for the trial."""

import logging
import os
import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

import openai

from statewitness.chat import decoded
from statewitness.history import Ending
from statewitness.models.model import ModelReply, NoReply
from statewitness.storable import storable
from statewitness.usage import Usage
from statewitness_sandbox import BadInput

log = logging.getLogger(__name__)

REASONING = ("reasoning_content", "reasoning", "reasoning_details")
_UNSUPPORTED = re.compile(r"unsupported|not (?:supported|permitted|allowed)", re.IGNORECASE)
_ABOUT_THE_ACCOUNT = (401, 402, 408, 429)
_CONTEXT_FULL = re.compile(
    r"context_length_exceeded|exceed_context_size|maximum context length|"
    r"context (?:size|window)|prompt is too long",
    re.IGNORECASE,
)
_URL = re.compile(r"https?://(?:[^/@\s]*@)?(?:[\w.-]+|\[[\da-f:]+\])(?::\d{1,5})?(?:/|$)")
_FILTERED = re.compile(r"\b(?:content_filter|content_policy_violation)\b")
_PROVIDER_GAVE_UP = ("error", "aborted", "insufficient_system_resource")


class Endpoint:
    def __init__(self, model: str, base_url: str | None, timeout: float) -> None:
        base_url = base_url or os.environ.get("OPENAI_BASE_URL")
        self._key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not base_url and not self._key:
            raise BadInput(f"openai:{model} needs OPENAI_API_KEY, or --base-url for another server.")
        if base_url and not _URL.match(base_url):
            raise BadInput("--base-url should look like http://127.0.0.1:8000/v1.")
        if not (self._key.isascii() and self._key.isprintable()):
            # The HTTP client's own complaint would quote the key.
            raise BadInput("OPENAI_API_KEY holds a line break or a character outside ASCII.")
        self._model = model
        self._refused: set[str] = set()
        # The SDK retries outages and rate limits, and nothing here does so again.
        self._client = openai.OpenAI(base_url=base_url, api_key=self._key or "none", timeout=timeout)
        url = urlsplit(str(self._client.base_url))
        self._secrets = [secret for secret in (self._key, url.password, url.query) if secret]
        self.address = f"{url.scheme}://{url.netloc.rpartition('@')[2]}{url.path.rstrip('/')}"

        self.identity = {"model": model, "base_url": self.address}

    def complete(
        self, messages: Sequence[dict[str, Any]], tools: Sequence[dict[str, Any]] = ()
    ) -> ModelReply:
        sent = [{key: each[key] for key in each if key not in self._refused} for each in messages]
        body = {"model": self._model, "messages": sent} | ({"tools": list(tools)} if tools else {})
        try:
            # As text: the SDK's own types are too strict for some servers, and cost more than a trial.
            text = self._client.post("/chat/completions", body=body, cast_to=str)
        except openai.APIStatusError as error:
            text, status = error.response.text, error.status_code
            if status in (400, 422) and (fields := _refused_fields(text, sent)):
                log.warning("%s refuses %s, which is no longer sent back.", self.address, ", ".join(fields))
                self._refused.update(fields)
                return self.complete(messages, tools)
            cause = "" if status in _ABOUT_THE_ACCOUNT else text
            raise self._failure(f"answered {status}", text, cause) from None
        except openai.APIError as error:
            raise self._failure("could not be reached", f"{error} {error.__cause__ or ''}") from None
        try:
            return _read(storable(decoded(text)))
        except (LookupError, TypeError, ValueError, AttributeError, RecursionError):
            raise self._failure("gave no completion", text, _complaint(text)) from None

    def _failure(self, what: str, body: str, cause: str = "") -> NoReply:
        """The trial fails, rather than errs, only if `cause` blames what the agent sent."""
        for secret in self._secrets:
            body = body.replace(secret, "[hidden]")
        ending = Ending.PROVIDER_ERROR
        if _CONTEXT_FULL.search(cause):
            ending = Ending.CONTEXT_LIMIT
        elif _FILTERED.search(cause):
            ending = Ending.CONTENT_FILTER
        return NoReply(ending, f"{self.address} {what}: {' '.join(body.split())[:1000]}")


def _refused_fields(complaint: str, sent: list[dict[str, Any]]) -> list[str]:
    named = [key for key in REASONING if re.search(rf"\b{key}\b", complaint) and any(key in m for m in sent)]
    return named if _UNSUPPORTED.search(complaint) else []


def _complaint(text: str) -> str:
    """What the server says of a reply that is no completion, without any words of the model's own."""
    answer: Any = decoded(text)
    try:
        choice = answer["choices"][0]
        return f"{answer.get('error')} {choice.get('error')} {choice.get('finish_reason')}"
    except (LookupError, TypeError, AttributeError):
        return text


def _read(answer: Any) -> ModelReply:
    choice = answer["choices"][0]
    if answer.get("error") or choice.get("error") or choice.get("finish_reason") in _PROVIDER_GAVE_UP:
        raise LookupError
    message, usage = choice["message"], answer.get("usage") or {}
    taken, given, total = (usage.get(f"{name}_tokens") for name in ("prompt", "completion", "total"))
    # Some servers leave thinking out of the completion's count, but not out of the total.
    if taken is not None and given is not None and total is not None:
        given = max(given, total - taken)
    calls = [dict(call.items()) for call in message.get("tool_calls") or []]
    spent = Usage(requests=1, input_tokens=taken, output_tokens=given, cost=None)
    return ModelReply(message=message, calls=calls, finish_reason=choice.get("finish_reason"), usage=spent)
