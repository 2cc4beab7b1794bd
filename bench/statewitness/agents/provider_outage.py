"""Telling a model provider's outage, raised inside a Python agent, from the agent's own crash."""

import json
import re
from collections.abc import Sequence
from functools import reduce
from traceback import walk_tb
from typing import Any

from statewitness.models.api import HttpReply
from statewitness.models.provider_errors import SPENT, Diagnosis, diagnose, parse_error

_SDKS = (
    "openai",
    "anthropic",
    "groq",
    "cerebras",
    "litellm",
    "mistralai",
    "cohere",
    "ollama",
    "google.genai",
)
_MODEL_URL = re.compile(
    r"https://(?:[\w-]+\.)*(?:(?:openai|anthropic|groq|deepseek|googleapis|azure|aliyuncs)\.com|"
    r"(?:openrouter|mistral|x|together|fireworks|cerebras)\.ai|together\.xyz)(?=/)"
    r".*(?:/chat/completions|/v1/responses|/v1/messages|:generateContent|:rawPredict)"
)
_BEDROCK_OPERATIONS = ("Converse", "ConverseStream", "InvokeModel", "InvokeModelWithResponseStream")
_NO_ANSWER = re.compile(r"Connect|Timeout|NetworkError|RemoteProtocolError|ProxyError")
_BAD_REQUESTS = ("LocalProtocolError", "UnsupportedProtocol", "InvalidURL")
_BUGS = (
    LookupError,
    TypeError,
    ValueError,
    AttributeError,
    NameError,
    ArithmeticError,
    AssertionError,
    ImportError,
    OSError,
)


def provider_outage(
    error: BaseException, model_hosts: Sequence[str], routed: Sequence[str], depth: int = 10
) -> Diagnosis | None:
    """None if the agent is to blame. An error from a `routed` URL is a fault that it had to handle."""
    if not depth:
        return None
    if isinstance(error, BaseExceptionGroup):
        found = [provider_outage(each, model_hosts, routed, depth - 1) for each in error.exceptions]
        return found[0] if all(found) else None
    url = str(_first(error, "request.url", "request_info.url", "url") or "").partition("?")[0]
    # An SDK reports a request that its HTTP client refused to send as a failure to connect.
    if _is_below(url, routed) or type(error.__cause__).__name__ in _BAD_REQUESTS:
        return None
    if (_is_from_an_sdk(error) or _is_below(url, model_hosts) or _MODEL_URL.fullmatch(url)) and (
        reply := _reply(error)
    ):
        diagnosis = diagnose(parse_error(reply), ())
        return diagnosis if diagnosis.action in ("retry", "check_key") or diagnosis == SPENT else None
    cause = error.__cause__ or _wrapped(error)
    return provider_outage(cause, model_hosts, routed, depth - 1) if cause else None


def _wrapped(error: BaseException) -> BaseException | None:
    """The error that a handler replaced with this one. A bug in it, or in what it calls, is still a bug."""
    handled = error.__context__
    if isinstance(error, _BUGS) or not (handled and handled.__traceback__):
        return None
    frames = [frame for frame, _ in walk_tb(error.__traceback__)]
    return handled if frames[-1:] == [handled.__traceback__.tb_frame] else None


def _is_below(url: str, roots: Sequence[str]) -> bool:
    return any(f"{url}/".startswith(root.rstrip("/") + "/") for root in roots)


def _is_from_an_sdk(error: BaseException) -> bool:
    packages = tuple(f"{name}." for name in _SDKS)
    return _first(error, "operation_name") in _BEDROCK_OPERATIONS or any(
        f"{kind.__module__}.".startswith(packages) for kind in type(error).__mro__
    )


def _reply(error: BaseException) -> HttpReply | None:
    """None if the error is not about a request."""
    response = _first(error, "response")
    if isinstance(response, dict) and "ResponseMetadata" in response:  # botocore's
        return HttpReply(response["ResponseMetadata"].get("HTTPStatusCode"), str(error))
    status = _first(error, "status_code", "response.status_code", "status", "code", kind=int)
    if status and status >= 400:
        body = _first(error, "response.text", kind=str)
        return HttpReply(status, body or json.dumps({"message": str(error)}))
    if any(_NO_ANSWER.search(kind.__name__) for kind in type(error).__mro__):
        return HttpReply(None, str(error))
    return None


def _first(error: BaseException, *paths: str, kind: type = object) -> Any:
    """The first of these attributes that the error has. Each HTTP library has its own names."""
    for path in paths:
        try:
            value = reduce(getattr, path.split("."), error)
        except Exception:  # httpx raises RuntimeError for what is not set
            continue
        if value is not None and isinstance(value, kind):
            return value
    return None
