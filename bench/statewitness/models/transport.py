"""One POST through a provider's SDK: with a total deadline, no retry, and only that server's own key."""

import json
import logging
import re
import time
import weakref
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx
import httpx2

from statewitness.core.chat import decoded
from statewitness.core.history import Ending
from statewitness.core.masking import HIDDEN, forms, hide, is_distinctive, mask, remember
from statewitness.core.providers import Address, Provider
from statewitness.models.api import HttpReply
from statewitness.models.model import NoReply
from statewitness.models.sdk_clients import CLIENTS, NO_KEY
from statewitness_sandbox.errors import BadInput

_MAX_REPLY_BYTES = 32 * 2**20
_CONNECT_SECONDS = 30
_CREDENTIAL_HEADERS = ("authorization", "api-key", "x-api-key", "x-amz-security-token")
_STANDARD_HEADERS = re.compile(
    "host|accept(-encoding)?|connection|content-(type|length)|user-agent|anthropic-version"
)
_PARTLY_MASKED_KEY = re.compile(r"[\w-]+\*{3,}[\w-]*")


class _NoToken(Exception):
    pass


class Transport:
    """Only a `trusted` server gets the headers that the SDK takes from environment variables.

    A `key` that is a function gives a bearer token, and is called for each request.
    """

    def __init__(
        self,
        provider: Provider,
        sdk: Any,
        address: Address,
        key: str | Callable[[], object],
        *,
        trusted: bool,
    ) -> None:
        self.address = address
        self.has_key = bool(key)
        self.uses_cloud_credentials = not key and not provider.key_env
        self._sdk = sdk
        # Older SDKs are built on httpx, and newer ones on httpx2.
        self._httpx: Any = httpx2 if sdk.Timeout is httpx2.Timeout else httpx
        logging.getLogger(self._httpx.__name__).addFilter(_mask_log_record)  # it logs each URL
        fixed_key = key if isinstance(key, str) else ""
        remember(fixed_key)
        self._secrets = {
            form
            for secret in (fixed_key, *address.secrets, *address.path_tokens)
            if secret
            for form in forms(secret)
        }
        hooks: list[Callable[[Any], None]] = [_remember_credentials, _set_deadline]
        if not self.uses_cloud_credentials:
            hooks.insert(0, partial(_set_credentials, provider.key_header, key, bool(address.login), trusted))
        http = self._httpx.Client(
            auth=address.login,
            follow_redirects=False,  # a redirect would carry the key to another server
            transport=_connections(self._httpx, address.base),
            event_hooks={"request": hooks, "response": [partial(_read_body, self._httpx)]},
        )
        weakref.finalize(self, http.close)
        self._client = CLIENTS[provider.name](
            sdk,
            address,
            None if self.uses_cloud_credentials else fixed_key or NO_KEY,
            default_query=address.query,
            max_retries=0,
            http_client=http,
        )

    @property
    def api_version(self) -> str:
        """The version that the SDK asks for, if it names one."""
        headers, query = self._client.default_headers, self._client.default_query
        return str(headers.get("anthropic-version") or query.get("api-version") or "")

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
        except Exception as error:
            cause = error.__cause__ or error
            if isinstance(error, self._sdk.APIConnectionError) and not isinstance(cause, _NoToken):
                return HttpReply(None, str(cause) or type(cause).__name__)
            # Each cloud's library has its own errors for credentials that it cannot find or renew.
            detail = f"No request could be sent to {self.address}: {type(cause).__name__}: {cause}"
            raise NoReply(Ending.PROVIDER_ERROR, self.redact(detail), halts=True) from None
        text = response.content.decode("utf-8-sig", errors="replace")
        secrets = list(filter(is_distinctive, {*self._secrets, *_credentials(response.request)}))
        if secrets and "\\" in text and isinstance(value := decoded(text), dict | list):
            text = json.dumps(value, ensure_ascii=False)  # undo JSON escapes, which could disguise a key
        return HttpReply(response.status_code, hide(secrets, text), response.headers)

    def redact(self, message: str) -> str:
        """An error message without any key, even a dummy one or one that the server has partly masked."""
        message = mask(message[:100_000])
        for secret in self._secrets:
            message = re.sub(rf"(?<![a-zA-Z]){re.escape(secret)}(?![a-zA-Z])", HIDDEN, message)
        return _PARTLY_MASKED_KEY.sub(HIDDEN, message[:2000])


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


def _set_credentials(
    header: str, key: str | Callable[[], object], has_login: bool, trusted: bool, request: Any
) -> None:
    """The SDKs add headers from the environment, which may hold another server's credentials."""
    if callable(key):
        header, key = "authorization", _token(key)
    kept = {
        name: value
        for name, value in request.headers.items()
        if trusted or _STANDARD_HEADERS.fullmatch(name) or (has_login and name == "authorization")
    }
    sent = key or NO_KEY
    request.headers.clear()
    request.headers.update({header: f"Bearer {sent}" if header == "authorization" else sent} | kept)


def _token(function: Callable[[], object]) -> str:
    try:
        token = function()
    except Exception as error:
        raise _NoToken(f"token_function raised {error!r}") from None
    if not (
        isinstance(token, str) and token.strip().isascii() and token.strip().isprintable() and token.strip()
    ):
        raise _NoToken("token_function must return the token, as one line of ASCII.")
    return token.strip()


def _credentials(request: Any) -> list[str]:
    values = (request.headers.get(name, "") for name in _CREDENTIAL_HEADERS)
    # AWS's signature is new for each request, and is good for no other.
    return [value.split()[-1] for value in values if value.strip() and not value.startswith("AWS4-")]


def _remember_credentials(request: Any) -> None:
    remember(*_credentials(request))


def _mask_log_record(record: logging.LogRecord) -> bool:
    record.msg, record.args = mask(record.getMessage()), ()
    return True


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
