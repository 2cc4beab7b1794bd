"""Passing a client's own requests to the application, with the trial's login where it has none."""

from dataclasses import replace
from urllib.parse import parse_qsl

from statewitness_sandbox.backend.api.answers import answer_to, parsed, text_in
from statewitness_sandbox.backend.api.client import Client, cookies_set_by
from statewitness_sandbox.backend.api.secrets import SESSION_COOKIE, SHORTEST_TOKEN, is_secret_name, map_text
from statewitness_sandbox.contracts.http import SAFE_METHODS, RawRequest, header
from statewitness_sandbox.contracts.messages import Answer
from statewitness_sandbox.contracts.pass_through import PassThroughTools, with_host


class Forwarder:
    def __init__(self, client: Client, key_fields: set[str], tools: PassThroughTools) -> None:
        self._tools = tools
        self._client = client
        self._key_fields = key_fields
        self._login_cookies = set(client.cookies)
        self._handed_out: set[tuple[str, str | None]] = set()
        """Cookies set under the trial's login. A client that sends one back has no login of its own."""

    def forward(self, raw: RawRequest, *, is_listed: bool) -> Answer:
        is_login = self._tools.is_login(raw)
        client, own = self._client, self._credentials(raw)
        for each in own:
            client.secrets.add_header(each)
        is_ours = not (own or is_login)
        response = client.send_unchanged(self._logged_in(raw) if is_ours else raw)
        cookies = cookies_set_by(response)
        if is_ours:
            client.keep_cookies(response)
            self._handed_out.update(cookies.items())
        if is_login:
            self._login_cookies.update(cookies)
            client.secrets.add_fields(parsed(raw.body.decode(errors="replace")))
        if is_login or not (is_listed or raw.method in SAFE_METHODS):  # it may be another way to log in
            client.secrets.add_fields(parsed(text_in(response)), SHORTEST_TOKEN)
        # A login's answer is all credentials, under names that we cannot know.
        answer = answer_to(
            replace(response, body=b"") if is_login and not is_listed else response, client.secrets
        )
        host = header(raw.headers, "host") or client.host
        result = map_text(answer.result, lambda text, _: with_host(text, host, client.host))
        return Answer(ok=answer.ok, result=result, raw=response)

    def _credentials(self, raw: RawRequest) -> list[str]:
        ours = {name.lower() for name, _ in self._client.login_headers() if is_secret_name(name)}
        names = {"authorization", "x-api-key", *ours, *self._key_fields}
        fields = [*raw.headers, *parse_qsl(raw.target.partition("?")[2])]
        found = [(name, value) for name, value in fields if name.lower() in names and value.strip()]
        found += [
            (name, value)
            for name, value in _cookies(raw).items()
            if (name, value) not in self._handed_out
            and (name in self._login_cookies or name.lower() in names or SESSION_COOKIE.search(name))
        ]
        # A CSRF token says nothing of who is calling.
        return [value for name, value in found if "srf" not in name.lower()]

    def _logged_in(self, raw: RawRequest) -> RawRequest:
        """What the client sent stays as it is."""
        theirs = _cookies(raw)
        added = [(n, v) for n, v in self._client.login_headers() if header(raw.headers, n.lower()) is None]
        if not (lacking := {n: v for n, v in self._client.cookies.items() if n not in theirs}):
            return replace(raw, headers=(*raw.headers, *added))
        others = (each for each in raw.headers if each[0].lower() != "cookie")
        cookie = "; ".join(f"{name}={value}" for name, value in (theirs | lacking).items())
        return replace(raw, headers=(*others, *added, ("Cookie", cookie)))


def _cookies(raw: RawRequest) -> dict[str, str]:
    lines = (value for name, value in raw.headers if name.lower() == "cookie")
    pairs = (each.strip().partition("=") for line in lines for each in line.split(";"))
    return {name: value for name, _, value in pairs if name}
