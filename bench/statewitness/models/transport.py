"""One POST through a provider's SDK: with a deadline, with no retry, and with no key but the server's own."""

import importlib
import json
import re
import time
import weakref
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, cast
from urllib.parse import quote

import httpx2

from statewitness.chat import decoded
from statewitness.models.providers import Address

MAX_REPLY_BYTES = 32 * 2**20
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
        self._sdk = importlib.import_module(sdk)
        self._key = key or _NO_KEY
        self._trusted = trusted
        self._tls = httpx2.create_ssl_context()
        secrets = [secret for secret in (key, *address.secrets) if secret]
        forms = {form for secret in secrets for form in (secret, json.dumps(secret)[1:-1], quote(secret, ""))}
        self._secrets = sorted(forms, key=len, reverse=True)
        # Local servers are given stand-ins such as "x" or "ollama", which a model may well write.
        self._real_secrets = [
            form for form in self._secrets if len(form) >= 16 or (len(form) >= 6 and not _is_word(form))
        ]
        # A client for each request in flight: one shared pool scans all its connections on every request.
        self._idle: deque[_Client] = deque()
        weakref.finalize(self, _close, self._idle)

    def post(self, path: str, body: object, deadline: float) -> Answer:
        content = json.dumps(body, separators=(",", ":")).encode()  # ASCII, so lone surrogates survive
        try:
            client = self._idle.pop()
        except IndexError:
            client = _Client(self._sdk, self.address, self._key, self._tls, trusted=self._trusted)
        try:
            response = client.post(path, content, deadline)
        except (self._sdk.APIError, httpx2.HTTPError) as error:
            return Answer(None, str(error.__cause__ or "") or str(error))
        finally:
            self._idle.append(client)
        text = response.content.decode("utf-8-sig", errors="replace")
        if self._real_secrets and "\\" in text and isinstance(value := decoded(text), dict | list):
            text = json.dumps(value, ensure_ascii=False)  # so that no escape disguises a key
        return Answer(response.status_code, _without(self._real_secrets, text), response.headers)

    def hide(self, complaint: str) -> str:
        """Without any key, even a stand-in or one that the server has half hidden."""
        for secret in self._secrets:
            complaint = re.sub(rf"(?<![a-zA-Z]){re.escape(secret)}(?![a-zA-Z])", "[hidden]", complaint)
        return _HALF_HIDDEN.sub("[hidden]", _without(self._real_secrets, complaint)[:2000])


class _Client:
    def __init__(self, sdk: Any, address: Address, key: str, tls: Any, *, trusted: bool) -> None:
        is_openai = sdk.__name__ == "openai"
        self._deadline = 0.0
        self._refusal = sdk.APIStatusError
        self._credentials = {"authorization": f"Bearer {key}"} if is_openai else {"x-api-key": key}
        self._has_login = bool(address.login)
        self.http = httpx2.Client(
            verify=tls,
            auth=address.login,
            follow_redirects=False,  # a redirect would carry the key elsewhere
            event_hooks={"request": [] if trusted else [self._strip], "response": [self._bound]},
        )
        self._sdk = (sdk.OpenAI if is_openai else sdk.Anthropic)(
            base_url=address.base if is_openai else address.base.removesuffix("/v1"),
            default_query=address.query,
            api_key=key,
            max_retries=0,
            http_client=self.http,
        )

    def post(self, path: str, content: bytes, deadline: float) -> httpx2.Response:
        self._deadline = deadline
        left = max(deadline - time.monotonic(), 0.001)
        options = {"timeout": httpx2.Timeout(left, connect=min(left, _CONNECT_SECONDS))}
        response: httpx2.Response
        try:
            # As bytes: the SDKs' own types are too strict for some servers, and cost more than a trial.
            response = self._sdk.post(path, content=content, cast_to=httpx2.Response, options=options)
        except self._refusal as error:
            response = cast(httpx2.Response, error.response)
        return response

    def _strip(self, request: httpx2.Request) -> None:
        """The SDKs add headers from the environment, which may hold another server's credentials."""
        for name in list(request.headers):
            if not _PLAIN_HEADERS.fullmatch(name) and not (self._has_login and name == "authorization"):
                del request.headers[name]
        for name, value in self._credentials.items():
            request.headers.setdefault(name, value)

    def _bound(self, response: httpx2.Response) -> None:
        assert isinstance(response.stream, httpx2.SyncByteStream)
        response.stream = _Bounded(response.stream, self._deadline)


class _Bounded(httpx2.SyncByteStream):
    """A busy server may send blank lines for half an hour, so that no read ever times out."""

    def __init__(self, stream: httpx2.SyncByteStream, deadline: float) -> None:
        self._stream = stream
        self._deadline = deadline

    def __iter__(self) -> Iterator[bytes]:
        size = 0
        for chunk in self._stream:
            size += len(chunk)
            if time.monotonic() > self._deadline:
                raise httpx2.ReadTimeout("timed out")
            if size > MAX_REPLY_BYTES:
                raise httpx2.ReadError(f"its reply is over {MAX_REPLY_BYTES // 2**20} MiB")
            yield chunk

    def close(self) -> None:
        self._stream.close()


def _is_word(text: str) -> bool:
    return text.isalpha() or text.isdigit()


def _without(secrets: list[str], text: str) -> str:
    for secret in secrets:
        text = text.replace(secret, "[hidden]")
    return text


def _close(clients: deque[_Client]) -> None:
    while clients:
        clients.pop().http.close()
