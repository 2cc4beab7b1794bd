"""One POST through a provider's SDK: with a total deadline, no retry, and only that server's own key."""

import json
import re
import time
import weakref
from contextlib import closing
from functools import partial
from importlib import import_module
from typing import Any
from urllib.parse import quote, urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx
import httpx2

from statewitness.core.chat import decoded
from statewitness.core.providers import Address
from statewitness.models.api import HttpReply
from statewitness_sandbox.errors import BadInput

_MAX_REPLY_BYTES = 32 * 2**20
_CONNECT_SECONDS = 30
_NO_KEY = "none"  # the SDKs require a key, and would otherwise take the one in the environment
_STANDARD_HEADERS = re.compile(
    "host|accept(-encoding)?|connection|content-(type|length)|user-agent|anthropic-version"
)
_PARTLY_MASKED_KEY = re.compile(r"[\w-]+\*{3,}[\w-]*")


class Transport:
    """Only a `trusted` server gets the headers that the SDK takes from environment variables."""

    def __init__(self, sdk: str, address: Address, key: str, *, trusted: bool) -> None:
        self.address = address
        self.has_key = bool(key)
        self._sdk = import_module(sdk)
        # Older SDKs are built on httpx, and newer ones on httpx2.
        self._httpx: Any = httpx2 if self._sdk.Timeout is httpx2.Timeout else httpx
        is_openai, sent = sdk == "openai", key or _NO_KEY
        credentials = {"authorization": f"Bearer {sent}"} if is_openai else {"x-api-key": sent}
        filters = [] if trusted else [partial(_drop_other_headers, credentials, bool(address.login))]
        http = self._httpx.Client(
            auth=address.login,
            follow_redirects=False,  # a redirect would carry the key to another server
            transport=_connections(self._httpx, address.base),
            event_hooks={
                "request": [*filters, _set_deadline],
                "response": [partial(_read_body, self._httpx)],
            },
        )
        weakref.finalize(self, http.close)
        self._client = (self._sdk.OpenAI if is_openai else self._sdk.Anthropic)(
            base_url=address.base if is_openai else address.base.removesuffix("/v1"),
            default_query=address.query,
            api_key=sent,
            max_retries=0,
            http_client=http,
        )
        secrets = [secret for secret in (key, *address.secrets) if secret]
        forms = {form for secret in secrets for form in (secret, json.dumps(secret)[1:-1], quote(secret, ""))}
        self._secrets = sorted(forms, key=len, reverse=True)
        # Local servers take dummy keys such as "x" or "ollama", which are also words that a model may write.
        self._real_secrets = [
            form for form in self._secrets if len(form) >= 16 or (len(form) >= 6 and not _is_word(form))
        ]

    def post(self, path: str, body: object, deadline: float) -> HttpReply:
        """Sends and returns untyped JSON, because the SDKs' types are too strict for some servers."""
        # The SDKs send UTF-8, which cannot hold a lone surrogate. It becomes "?".
        body = json.loads(json.dumps(body, ensure_ascii=False).encode(errors="replace"))
        left = max(deadline - time.monotonic(), 0.001)
        options = {"timeout": self._httpx.Timeout(left, connect=min(left, _CONNECT_SECONDS))}
        try:
            response = self._client.post(path, body=body, cast_to=self._httpx.Response, options=options)
        except self._sdk.APIStatusError as error:
            response = error.response
        except self._sdk.APIConnectionError as error:
            cause = error.__cause__ or error
            return HttpReply(None, str(cause) or type(cause).__name__)
        text = response.content.decode("utf-8-sig", errors="replace")
        if self._real_secrets and "\\" in text and isinstance(value := decoded(text), dict | list):
            text = json.dumps(value, ensure_ascii=False)  # undo JSON escapes, which could disguise a key
        return HttpReply(response.status_code, _redact(self._real_secrets, text), response.headers)

    def redact(self, message: str) -> str:
        """An error message without any key, even a dummy one or one that the server has partly masked."""
        for secret in self._secrets:
            message = re.sub(rf"(?<![a-zA-Z]){re.escape(secret)}(?![a-zA-Z])", "[hidden]", message)
        return _PARTLY_MASKED_KEY.sub("[hidden]", _redact(self._real_secrets, message)[:2000])


def _connections(library: Any, url: str) -> Any:
    """Through this server's proxy, if it has one. A client would set up every proxy in the environment."""
    server, proxies = urlsplit(url), getproxies()
    proxy = None if proxy_bypass(server.netloc) else proxies.get(server.scheme) or proxies.get("all")
    limits = library.Limits(max_connections=None, max_keepalive_connections=20)
    try:
        return library.HTTPTransport(
            limits=limits, proxy=proxy and (proxy if "://" in proxy else f"http://{proxy}")
        )
    except ImportError:
        raise BadInput(f"A SOCKS proxy needs an extra: pip install '{library.__name__}[socks]'") from None
    except ValueError:
        raise BadInput(
            "The proxy in the environment must start with http://, https:// or socks5://."
        ) from None


def _drop_other_headers(credentials: dict[str, str], has_login: bool, request: Any) -> None:
    """The SDKs add headers from the environment, which may hold another server's credentials."""
    kept = {
        name: value
        for name, value in request.headers.items()
        if _STANDARD_HEADERS.fullmatch(name) or (has_login and name == "authorization")
    }
    request.headers.clear()
    request.headers.update(credentials | kept)


def _set_deadline(request: Any) -> None:
    request.extensions["deadline"] = time.monotonic() + request.extensions["timeout"]["read"]


def _read_body(library: Any, response: Any) -> None:
    """httpx times each read separately, and a busy server may send blank lines for half an hour."""
    body = bytearray()
    with closing(response.stream) as chunks:
        for chunk in chunks:
            body += chunk
            if time.monotonic() > response.request.extensions["deadline"]:
                raise library.ReadTimeout("timed out")
            if len(body) > _MAX_REPLY_BYTES:
                raise library.ReadError(f"its reply is over {_MAX_REPLY_BYTES // 2**20} MiB")
    response.stream = library.ByteStream(bytes(body))


def _is_word(text: str) -> bool:
    return text.isalpha() or text.isdigit()


def _redact(secrets: list[str], text: str) -> str:
    for secret in secrets:
        text = text.replace(secret, "[hidden]")
    return text
