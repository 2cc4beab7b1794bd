"""Reading a provider's error, and deciding whether to retry, end the trial or stop the run."""

import json
import math
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from typing import Any, Literal

from statewitness.core.chat import decoded
from statewitness.core.history import Ending
from statewitness.models.api import HttpReply

_CONTEXT_FULL = (
    r"context_length_exceeded|exceed_context_size|maximum context length|prompt is too long|"
    r"context length is only|input is too long|exceeded model token limit|"
    r"maximum prompt length is|longer than the maximum model length|`inputs` tokens \+ `max_new_tokens`|"
    r"range of input length|\brequest_too_large\b|"
    r"exceeds?.{0,30}context (?:size|window|length|limit)|input token count.{0,30}exceeds"
)
_FILTERED = (
    r"\b(?:content_filter|(?:content|misalignment)_policy_violation|ResponsibleAIPolicyViolation|"
    r"invalid_prompt|(?:bio|cyber)_policy)\b|requires moderation|"
    r"blocked by content filtering policy|data_?inspection_?failed|content exists risk"
)
_UNREADABLE_OUTPUT = (
    r"\b(?:tool_use_failed|output_parse_failed|json_validate_failed|malformed_function_call)\b|"
    r"(?:error parsing|failed to parse) tool call|failed to parse input at pos \d|XML syntax error on line|"
    r"invalid sequence as part of ToolUse"
)
_NO_CREDIT = (
    r"insufficient[_ ](?:quota|balance|credits)|credit balance is too low|billing_(?:hard_limit|error)|"
    r"credit_balance_exhausted|(?:spend|usage)_limit_(?:reached|exceeded)|"
    r"reached your specified (?:workspace )?API usage limits"
)
_BAD_KEY = r"invalid_api_key|authentication_error|api.key.not.valid|API_KEY_INVALID|incorrect api key"
_NO_MODEL = (
    r"model_not_found|(?:unknown|invalid|no such)[ _]model|not a valid model|"
    r"\bmodel\b[^,;]{0,80}(?:not found|not exist)"
)
_MISCONFIGURED = {
    r"enable_thinking": "To turn thinking off, give the model extra_body: {enable_thinking: false}.",
    r"only supports? stream|stream mode": "Models that only stream cannot be used.",
    r"/v1/responses": "Use openai-responses:MODEL, or api: responses.",
    r"enable-auto-tool-choice|--jinja|not support tool|tools? (?:use |calling )?(?:is|are) not supported": (
        "Turn on the server's tool calls, or give the agent mode: react."
    ),
}
CONTEXT_ADVICE = "Raise the server's context size (for Ollama, OLLAMA_CONTEXT_LENGTH or num_ctx)."


@dataclass(frozen=True)
class ProviderError:
    status: int | None
    """The HTTP status. For an error inside a 200, the error's own code if it has one."""
    message: str
    text: str
    """The whole error, except fields that quote the request or the model's output."""

    def matches(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.text, re.IGNORECASE))


@dataclass(frozen=True)
class Diagnosis:
    action: Literal["retry", "fix_request", "check_key", "stop_run", "end_trial"]
    advice: str = ""
    ending: Ending = Ending.PROVIDER_ERROR


SPENT = Diagnosis("stop_run", "The account's quota or credit is spent.")


def parse_error(reply: HttpReply) -> ProviderError:
    body: Any = decoded(reply.text)
    body = body[0] if isinstance(body, list) and body else body
    if not isinstance(body, dict):
        return ProviderError(reply.status, reply.text, reply.text[:10_000])
    error = body.get("error") or body
    if error is body and reply.status == 200 and body.keys() & {"choices", "output", "content"}:
        choices = body.get("choices")
        choice = choices[0] if isinstance(choices, list) and choices and isinstance(choices[0], dict) else {}
        error = choice.get("error") or str(choice.get("finish_reason") or body.get("status") or "no reply")
        if isinstance(error, str) and (native := choice.get("native_finish_reason")):  # OpenRouter's
            error = f"{error}: {native}"
    if not isinstance(error, dict):
        return ProviderError(reply.status, str(error), str(error)[:10_000])
    code = str(error.get("code"))
    status = int(code) if reply.status == 200 and re.fullmatch(r"[45]\d\d", code) else reply.status
    # Words in a quoted request or model output must not decide how the error is classified.
    text = json.dumps({key: error[key] for key in error if key not in ("failed_generation", "input")})
    return ProviderError(status, str(error.get("message") or text), text[:10_000])


def diagnose(error: ProviderError, parameters: Iterable[str]) -> Diagnosis:
    """`parameters` are the names of those that the user set."""
    status = error.status
    if status is None:
        return Diagnosis("retry")
    if error.matches(_UNREADABLE_OUTPUT):  # first, since the message may quote whatever the model wrote
        return Diagnosis("end_trial", "The server could not read the model's reply.", Ending.EMPTY_TURN)
    if status == 402 or error.matches(_NO_CREDIT):
        return SPENT
    if status == 401 or error.matches(_BAD_KEY):
        return Diagnosis("check_key")
    if status in (408, 409, 429):
        return Diagnosis("retry")
    if error.matches(_CONTEXT_FULL):
        return Diagnosis("end_trial", ending=Ending.CONTEXT_LIMIT)
    if error.matches(_FILTERED):
        return Diagnosis("end_trial", ending=Ending.CONTENT_FILTER)
    if error.matches("no user query found"):
        return Diagnosis("end_trial", f"The prompt was probably truncated. {CONTEXT_ADVICE}")
    if status == 403 and not error.matches("prompt caching"):  # which Bedrock denies for older models
        return Diagnosis("check_key")
    for pattern, advice in _MISCONFIGURED.items():
        if error.matches(pattern):
            return Diagnosis("stop_run", advice)
    if status in (404, 405) or 300 <= status < 400 or (status < 500 and error.matches(_NO_MODEL)):
        return Diagnosis("stop_run", "Check the model's name and the server's URL.")
    if not 400 <= status < 500:
        return Diagnosis("retry")
    if named := [name for name in parameters if error.matches(rf"\b{re.escape(name)}\b")]:
        return Diagnosis("fix_request", f"Change or remove {named[0]} in the config file.")
    return Diagnosis("fix_request")


def wait_hint(reply: HttpReply) -> float | None:
    """The seconds that the server asks us to wait."""
    return next((hint for hint in _hints(reply) if math.isfinite(hint) and hint >= 0), None)


def _hints(reply: HttpReply) -> Iterator[float]:
    for header, scale in (("retry-after-ms", 1000), ("retry-after", 1)):
        with suppress(ValueError):
            yield float(reply.headers.get(header, "")) / scale
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(reply.headers.get("retry-after")):
            yield mktime_tz(date) - time.time()
    if delay := re.search(r'"retryDelay"\s*:\s*"(\d+(?:\.\d+)?)s"', reply.text):
        yield float(delay[1])
