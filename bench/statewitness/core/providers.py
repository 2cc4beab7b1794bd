"""Each provider's default server, and parsing a server's URL into its public and secret parts."""

import os
import re
from dataclasses import dataclass
from typing import Self
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from statewitness_sandbox.errors import BadInput

_URL = re.compile(
    r"https?://(?:[^/@\s]*@)?(?:[\w-]{1,63}(?:\.[\w-]{1,63})*\.?|\[[\da-f:]+\])(?::\d+)?(?:[/?]\S*)?"
)
_SECRET = re.compile("key|token|sig|secret|password|auth|code", re.IGNORECASE)


@dataclass(frozen=True)
class Provider:
    sdk: str
    apis: tuple[str, ...]
    """The first is the default."""
    official_url: str

    @property
    def key_env(self) -> str:
        return f"{self.sdk.upper()}_API_KEY"

    @property
    def default_url(self) -> str:
        """The URL that the provider's SDK would use."""
        variable = f"{self.sdk.upper()}_BASE_URL"
        Address.given(url := os.environ.get(variable) or self.official_url, variable)
        return url


PROVIDERS = {
    "openai": Provider("openai", ("chat", "responses"), "https://api.openai.com/v1"),
    "openai-responses": Provider("openai", ("responses",), "https://api.openai.com/v1"),
    "anthropic": Provider("anthropic", ("messages",), "https://api.anthropic.com"),
}


def provider_of(spec: str) -> Provider | None:
    kind, _, name = spec.partition(":")
    return PROVIDERS.get(kind) if name.strip() else None


@dataclass(frozen=True, repr=False)
class Address:
    """A server's URL. `str()` leaves out the login and the query, which may hold keys."""

    base: str
    query: dict[str, str]
    login: tuple[str, str] | None

    @classmethod
    def of(cls, url: str) -> Self:
        """Raises `ValueError`, with a message that does not quote the URL."""
        if not (_URL.fullmatch(url) and url.isprintable()):
            raise ValueError("a URL should look like http://127.0.0.1:8000/v1")
        parts = urlsplit(url)
        if parts.port == 0:
            raise ValueError("the port cannot be 0")
        path = re.sub("/(?:chat/completions|responses|messages)$", "", parts.path.rstrip("/"))
        login = (
            (unquote(parts.username or ""), unquote(parts.password or "")) if "@" in parts.netloc else None
        )
        base = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{path}"
        return cls(base, dict(parse_qsl(parts.query)), login)

    @classmethod
    def given(cls, url: str, source: str) -> Self:
        try:
            return cls.of(url)
        except ValueError as error:
            raise BadInput(f"{source}: {error}.") from None

    @property
    def secrets(self) -> list[str]:
        in_query = [value for name, value in self.query.items() if _SECRET.search(name)]
        return [*in_query, *([self.login[1] or self.login[0]] if self.login else [])]

    @property
    def public_query(self) -> str:
        return urlencode({name: value for name, value in self.query.items() if not _SECRET.search(name)})

    def __str__(self) -> str:
        return self.base
