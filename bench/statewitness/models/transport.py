"""One POST as a provider's SDK makes it: with a deadline, no retry, and no key but the server's own."""

import importlib
import json
import re
import time
import weakref
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from urllib.parse import quote

import httpx2

from statewitness.core.chat import decoded
from statewitness.core.providers import Address
from statewitness.models.connections import Connections

_CONNECT_SECONDS = 30
_NO_KEY = "none"  # the SDKs insist on one, and would otherwise look for the user's
_PLAIN_HEADERS = re.compile(
    "host|accept(-encoding)?|connection|content-(type|length)|user-agent|anthropic-version"
)
_HALF_HIDDEN = re.compile(r"[\w-]+\*{3,}[\w-]*")


@dataclass(frozen=True)
class Answer:
    status: int | None
    """None if no whole answer came, and then `text` says why."""
    text: str
    headers: Mapping[str, str] = field(default_factory=dict)


class Transport:
    """A `trusted` server is the one for which the SDK's environment variables are meant."""

    def __init__(self, sdk: str, address: Address, key: str, *, trusted: bool) -> None:
        self.address = address
        self.has_key = bool(key)
        self._connections = Connections(address.base)
        self._envelopes: dict[str, tuple[httpx2.URL, httpx2.Headers]] = {}
        weakref.finalize(self, self._connections.close)
        module = importlib.import_module(sdk)
        is_openai, sent = sdk == "openai", key or _NO_KEY
        credentials = {"authorization": f"Bearer {sent}"} if is_openai else {"x-api-key": sent}
        http = httpx2.Client(
            transport=httpx2.MockTransport(lambda _: httpx2.Response(200)),
            auth=address.login,
            event_hooks={"request": [] if trusted else [partial(_strip, credentials, bool(address.login))]},
        )
        self._client = (module.OpenAI if is_openai else module.Anthropic)(
            base_url=address.base if is_openai else address.base.removesuffix("/v1"),
            default_query=address.query,
            api_key=sent,
            max_retries=0,
            http_client=http,
        )
        secrets = [secret for secret in (key, *address.secrets) if secret]
        forms = {form for secret in secrets for form in (secret, json.dumps(secret)[1:-1], quote(secret, ""))}
        self._secrets = sorted(forms, key=len, reverse=True)
        # Local servers are given stand-ins such as "x" or "ollama", which a model may well write.
        self._real_secrets = [
            form for form in self._secrets if len(form) >= 16 or (len(form) >= 6 and not _is_word(form))
        ]

    def post(self, path: str, body: object, deadline: float) -> Answer:
        content = json.dumps(body, separators=(",", ":")).encode()  # ASCII, so lone surrogates survive
        left = max(deadline - time.monotonic(), 0.001)
        limits = {"timeout": httpx2.Timeout(left, connect=min(left, _CONNECT_SECONDS)).as_dict()}
        url, headers = self._envelopes.get(path) or self._envelopes.setdefault(path, self._envelope(path))
        try:
            # No redirect is followed: it would carry the key elsewhere.
            response = self._connections.send(
                httpx2.Request("POST", url, headers=headers, content=content, extensions=limits)
            )
        except httpx2.HTTPError as error:
            return Answer(None, str(error) or type(error).__name__)
        text = response.content.decode("utf-8-sig", errors="replace")
        if self._real_secrets and "\\" in text and isinstance(value := decoded(text), dict | list):
            text = json.dumps(value, ensure_ascii=False)  # so that no escape disguises a key
        return Answer(response.status_code, _without(self._real_secrets, text), response.headers)

    def _envelope(self, path: str) -> tuple[httpx2.URL, httpx2.Headers]:
        """The URL and headers that the SDK gives every request. Asking it each time doubles their cost.

        The body is ours in any case, since the SDKs' own types are too strict for some servers.
        """
        one, other = (
            self._client.post(path, content=content, cast_to=httpx2.Response).request
            for content in (b"{}", b"{ }")
        )
        return one.url, httpx2.Headers([pair for pair in one.headers.raw if pair in other.headers.raw])

    def hide(self, complaint: str) -> str:
        """Without any key, even a stand-in or one that the server has half hidden."""
        for secret in self._secrets:
            complaint = re.sub(rf"(?<![a-zA-Z]){re.escape(secret)}(?![a-zA-Z])", "[hidden]", complaint)
        return _HALF_HIDDEN.sub("[hidden]", _without(self._real_secrets, complaint)[:2000])


def _strip(credentials: dict[str, str], has_login: bool, request: httpx2.Request) -> None:
    """The SDKs add headers from the environment, which may hold another server's credentials."""
    kept = {
        name: value
        for name, value in request.headers.items()
        if _PLAIN_HEADERS.fullmatch(name) or (has_login and name == "authorization")
    }
    request.headers = httpx2.Headers(credentials | kept)


def _is_word(text: str) -> bool:
    return text.isalpha() or text.isdigit()


def _without(secrets: list[str], text: str) -> str:
    for secret in secrets:
        text = text.replace(secret, "[hidden]")
    return text
