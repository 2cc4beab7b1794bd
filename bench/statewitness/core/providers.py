"""Each provider's default server, and parsing a server's URL into its public and secret parts."""

import os
import re
from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from statewitness.core.masking import hide, remember, tokens_in_path
from statewitness_sandbox.errors import BadInput

_URL = re.compile(
    r"https?://(?:[^/@\s]*@)?(?:[\w-]{1,63}(?:\.[\w-]{1,63})*\.?|\[[\da-f:]+\])(?::\d+)?(?:[/?]\S*)?"
)
_SECRET = re.compile("key|token|sig|secret|password|auth|code", re.IGNORECASE)


@dataclass(frozen=True)
class Provider:
    name: str
    packages: tuple[str, ...]
    """What the extra of its name installs. The first is its SDK."""
    apis: tuple[str, ...]
    """The first is the default."""
    url_env: str
    official_url: Callable[[], str]
    key_env: str | None = None
    """None if its SDK finds the cloud's credentials."""
    key_header: str = "authorization"

    @property
    def default_url(self) -> str:
        """The URL that the provider's SDK would use."""
        Address.given(url := os.environ.get(self.url_env) or self.official_url(), self.url_env)
        return url


def required_variable(name: str) -> str:
    if not (value := os.environ.get(name, "").strip()):
        raise BadInput(f"the environment variable {name} is not set.")
    return value


def _vertex_url() -> str:
    region = required_variable("CLOUD_ML_REGION")
    hosts = {"global": "aiplatform", "us": "aiplatform.us.rep", "eu": "aiplatform.eu.rep"}
    return f"https://{hosts.get(region, f'{region}-aiplatform')}.googleapis.com/v1"


_OPENAI = Provider(
    "openai",
    ("openai",),
    ("chat", "responses"),
    "OPENAI_BASE_URL",
    lambda: "https://api.openai.com/v1",
    "OPENAI_API_KEY",
)
PROVIDERS = {
    "openai": _OPENAI,
    "openai-responses": replace(_OPENAI, apis=("responses",)),
    "anthropic": Provider(
        "anthropic",
        ("anthropic",),
        ("messages",),
        "ANTHROPIC_BASE_URL",
        lambda: "https://api.anthropic.com",
        "ANTHROPIC_API_KEY",
        "x-api-key",
    ),
    "azure": Provider(
        "azure",
        ("openai",),
        ("chat", "responses"),
        "AZURE_OPENAI_ENDPOINT",
        lambda: required_variable("AZURE_OPENAI_ENDPOINT"),
        "AZURE_OPENAI_API_KEY",
        "api-key",
    ),
    "bedrock": Provider(
        "bedrock",
        ("anthropic", "boto3"),
        ("messages",),
        "ANTHROPIC_BEDROCK_BASE_URL",
        lambda: f"https://bedrock-runtime.{required_variable('AWS_REGION')}.amazonaws.com",
    ),
    "vertex": Provider(
        "vertex", ("anthropic", "google.auth"), ("messages",), "ANTHROPIC_VERTEX_BASE_URL", _vertex_url
    ),
}


def provider_of(spec: str) -> Provider | None:
    kind, _, name = spec.partition(":")
    return PROVIDERS.get(kind) if name.strip() else None


@dataclass(frozen=True, repr=False)
class Address:
    """A server's URL. `str()` leaves out the login, the query and any token in the path."""

    base: str
    query: dict[str, str]
    login: tuple[str, str] | None

    @classmethod
    def of(cls, url: str) -> Self:
        """Raises `ValueError`, with a message that does not quote the URL. Its secrets get masked."""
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
        address = cls(base, dict(parse_qsl(parts.query)), login)
        remember(*address.secrets, *address.path_tokens)
        return address

    @classmethod
    def given(cls, url: str, source: str) -> Self:
        try:
            return cls.of(url)
        except ValueError as error:
            raise BadInput(f"{source}: {error}.") from None

    @property
    def secrets(self) -> list[str]:
        in_query = [value for name, value in self.query.items() if _SECRET.search(name)]
        if not self.login:
            return in_query
        return [*in_query, self.login[1] or self.login[0], b64encode(":".join(self.login).encode()).decode()]

    @property
    def path_tokens(self) -> list[str]:
        """These may be secrets, or may be ids that tell one server from another."""
        return tokens_in_path(urlsplit(self.base).path, 10)

    @property
    def public_query(self) -> str:
        return urlencode({name: value for name, value in self.query.items() if not _SECRET.search(name)})

    def __str__(self) -> str:
        return hide(self.path_tokens, self.base)
