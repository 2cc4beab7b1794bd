"""From an application's HTTP response to what the agent and the checks are shown."""

from contextlib import suppress
from typing import Any

import httpx
from pydantic_core import from_json

from statewitness_sandbox.backend.api.encoding import text_of
from statewitness_sandbox.backend.api.secrets import Secrets
from statewitness_sandbox.contracts.http import RawResponse, header
from statewitness_sandbox.contracts.messages import Answer

_LONGEST_ERROR_PAGE = 10_000


def parsed(text: str) -> Any:
    """Its JSON value, or else the text."""
    with suppress(ValueError):
        return from_json(text, allow_inf_nan=False)
    return text


def text_in(response: RawResponse) -> str:
    headers = [(name.encode("latin-1"), value.encode("latin-1")) for name, value in response.headers]
    with suppress(httpx.DecodingError):
        read = httpx.Response(response.status, headers=headers, content=response.body)
        if b"\0" not in read.content:
            return read.text.removeprefix("\ufeff")
    return f"({len(response.body):,} bytes of {header(response.headers, 'content-type') or 'data'})"


def answer_to(response: RawResponse, secrets: Secrets) -> Answer:
    status, text = response.status, text_in(response) if response.body else ""
    body = secrets.hidden(parsed(text)) if text.strip() else None
    if 200 <= status < 400:
        # A result with nothing in it would read as a failed look-up.
        location = header(response.headers, "location")
        bare = {"ok": True, "http_status": status} | ({"location": location} if location else {})
        return Answer(ok=True, result=body if text.strip() else secrets.hidden(bare), raw=response)
    if isinstance(body, str):
        body = body[:_LONGEST_ERROR_PAGE]
    said = "" if body is None else f" {' '.join(text_of(body).split())[:200]}"
    code = "not_found" if status == 404 else f"http_{status}"
    refusal = Answer.error(code, f"The application answered {status}.{said}", status=status, body=body)
    return refusal.model_copy(update={"raw": response})
