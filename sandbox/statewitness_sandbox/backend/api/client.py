"""One trial's HTTP client: its login, its cookies and the fixed `Host`."""

import re
from base64 import b64encode
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

from statewitness_sandbox.backend.api.answers import answer_to, parsed, text_in
from statewitness_sandbox.backend.api.corrections import HEADER_NAME
from statewitness_sandbox.backend.api.encoding import encode, text_of
from statewitness_sandbox.backend.api.interface import Send
from statewitness_sandbox.backend.api.operation import Argument, Operation, method_and_path
from statewitness_sandbox.backend.api.secrets import (
    SESSION_COOKIE,
    SHORTEST_TOKEN,
    Secrets,
    is_secret_name,
    map_text,
)
from statewitness_sandbox.backend.config import LoginKeys
from statewitness_sandbox.contracts.change import Row
from statewitness_sandbox.contracts.http import Headers, RawRequest, RawResponse, header
from statewitness_sandbox.errors import BadInput, SandboxError, unknown

_REFERENCE = re.compile(r"\$\{(\w+)\.([^{}]+)\}")
_SOURCES = ("customer", "answer", "header", "cookie")
_MOST_REDIRECTS = 5


def check_login(keys: LoginKeys) -> None:
    for key in ("before", "request"):
        if request := getattr(keys, key):
            method_and_path(request, f"login.{key}")
    if keys.arguments and not keys.request:
        raise BadInput("login.with needs a `request`, such as 'POST /login'.")
    for name in keys.headers:
        if not HEADER_NAME.fullmatch(name):
            raise BadInput(f"login.headers: {name!r} cannot be the name of a header.")
    for source, field in _REFERENCE.findall(repr(keys)):
        if source not in _SOURCES:
            raise BadInput(f"login: in ${{{source}.{field}}}, {unknown('source', source, _SOURCES)}")
        if source in ("answer", "header") and not (keys.request or keys.before):
            raise BadInput(f"login: ${{{source}.{field}}} needs a `request`, such as 'POST /login'.")


def stand_in_headers(keys: LoginKeys) -> Headers:
    """The login's headers with no request made. Looking up a wrong token reads the database too."""
    return _headers(keys, {n: _REFERENCE.sub("0" * 32, text) for n, text in _templates(keys).items()})


def _templates(keys: LoginKeys) -> dict[str, str]:
    return keys.headers | ({"Authorization": keys.basic} if keys.basic else {})


def _headers(keys: LoginKeys, values: dict[str, str]) -> Headers:
    if keys.basic and "Authorization" in values:
        values["Authorization"] = f"Basic {b64encode(values['Authorization'].encode()).decode()}"
    if unfit := [name for name, value in values.items() if not value.strip().isprintable()]:
        raise SandboxError(f"login.headers: {unfit[0]} would hold a character that no header can.")
    return tuple((name, value.strip().encode().decode("latin-1")) for name, value in values.items())


def cookies_set_by(response: RawResponse) -> dict[str, str | None]:
    """None for one that is removed. Their paths, domains and `Secure` are meant for the real site."""
    cookies: dict[str, str | None] = {}
    for line in (value for name, value in response.headers if name.lower() == "set-cookie"):
        name, _, value = line.partition(";")[0].partition("=")
        is_removed = re.search(r";\s*max-age=(0|-\d+)\s*(;|$)", line, re.IGNORECASE) is not None
        if expires := re.search(r";\s*expires=([^;]+)", line, re.IGNORECASE):
            with suppress(ValueError, TypeError):
                is_removed |= parsedate_to_datetime(expires[1]) < datetime.now(UTC)
        cookies[name.strip()] = None if is_removed else value.strip()
    return cookies


class Client:
    def __init__(self, send: Send, host: str, keys: LoginKeys, customer: Row | None = None) -> None:
        self.send_unchanged = send
        self.host = host
        self.cookies: dict[str, str] = {}
        public = (str(cell) for name, cell in (customer or {}).items() if not is_secret_name(name))
        self.secrets = Secrets(public)
        self._keys = keys
        self._sources: dict[str, Any] = {"customer": customer}

    def log_in(self) -> None:
        """Raises `SandboxError` if it is refused."""
        keys = self._keys
        for request, arguments in ((keys.before, {}), (keys.request, keys.arguments)):
            if request:
                self._send_login(request, arguments)
        self._sources["done"] = True
        self.login_headers()

    def send(self, request: RawRequest) -> RawResponse:
        """It follows a redirect only within the application, and only if that repeats no write."""
        for _ in range(_MOST_REDIRECTS):
            response = self._send_once(request)
            location, is_read = header(response.headers, "location"), request.method in ("GET", "HEAD")
            if not location or response.status not in ((301, 302, 303, 307, 308) if is_read else (307, 308)):
                break
            try:
                url = urlsplit(urljoin(f"http://{self.host}{request.target}", location))
            except ValueError:
                break
            target = f"{url.path or '/'}?{url.query}".removesuffix("?")
            is_ours = url.netloc.removesuffix(":80") == self.host.removesuffix(":80")
            if not is_ours or target == request.target or not re.fullmatch(r"[!-~]+", target):
                break
            request = replace(request, target=target)
        return response

    def login_headers(self) -> Headers:
        """Without those that wait for the login's answer, or for a cookie."""
        filled = {name: self._filled(text) for name, text in _templates(self._keys).items()}
        headers = _headers(self._keys, {name: text_of(v) for name, v in filled.items() if v is not None})
        for name, value in headers:
            if is_secret_name(name):
                self.secrets.add_header(value)
        return headers

    def keep_cookies(self, response: RawResponse) -> None:
        for name, value in cookies_set_by(response).items():
            self.cookies.pop(name, None)
            if value is not None:
                self.cookies[name] = value
                if len(value) >= SHORTEST_TOKEN and SESSION_COOKIE.search(name):
                    self.secrets.add(value)

    def _send_once(self, request: RawRequest) -> RawResponse:
        ours = {"Host": self.host, "Accept": "application/json, */*;q=0.1"}
        if self.cookies:
            ours["Cookie"] = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        listed = (*ours.items(), *request.headers, *self.login_headers())
        headers = {name.lower(): (name, value) for name, value in listed}
        response = self.send_unchanged(replace(request, headers=tuple(headers.values())))
        self.keep_cookies(response)
        return response

    def _send_login(self, request: str, arguments: Mapping[str, Any]) -> None:
        method, target = method_and_path(request, "login.request")
        filled = map_text(dict(arguments), lambda text, _: self._filled(text, now=True))
        self.secrets.add_fields(filled)
        fields = tuple(Argument(n, "query" if method == "GET" else "body", {}, name=n) for n in filled)
        operation = Operation("login", "", method, "/", arguments=fields)
        raw = encode(replace(operation, encoding="form" if self._keys.form else "json"), filled)
        query = raw.target.removeprefix("/").replace("?", "&" if "?" in target else "?")
        response = self.send(replace(raw, target=target + query))
        if response.status >= 400:
            said = answer_to(response, self.secrets).result["message"]
            shown = f"{method} {target.partition('?')[0]}"
            raise SandboxError(f"The login, {shown}, was refused. {said} Check `login` in backend.yaml.")
        self._sources["answer"] = parsed(text_in(response))
        self._sources["header"] = {name.lower(): value for name, value in response.headers}
        self.secrets.add_fields(self._sources["answer"])

    def _filled(self, template: str, *, now: bool = False) -> Any:
        """A lone reference keeps its type. None if a value is yet to come, unless it is needed `now`."""
        values = {found[0]: self._value(found[1], found[2], now) for found in _REFERENCE.finditer(template)}
        if None in values.values():
            return None
        return values.get(template, _REFERENCE.sub(lambda found: text_of(values[found[0]]), template))

    def _value(self, source: str, field: str, now: bool) -> Any:
        where = f"login: ${{{source}.{field}}}"
        if source == "cookie" and not now:
            return unquote(self.cookies[field]) if field in self.cookies else None
        if source != "customer" and not (now or "done" in self._sources):
            return None
        value = self.cookies if source == "cookie" else self._sources.get(source)
        if source == "customer" and value is None:
            raise SandboxError(
                f"{where} needs a customer: `customers` in backend.yaml, and a scenario's own."
            )
        for part in [field.lower()] if source == "header" else field.split("."):
            fields = {str(i): item for i, item in enumerate(value)} if isinstance(value, list) else value
            known = fields if isinstance(fields, dict) else {}
            if known.get(part) is None:
                problem = "it is null." if part in known else unknown("field", part, known)
                raise SandboxError(f"{where}: {problem}")
            value = known[part]
        if source != "customer" and isinstance(value, str) and len(value) >= SHORTEST_TOKEN:
            self.secrets.add_header(value)
        return value
