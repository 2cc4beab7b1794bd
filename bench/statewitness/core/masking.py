"""Hiding credentials in what is written or printed: those that we know, and those that their place shows."""

import io
import json
import os
import re
import threading
from base64 import b64decode
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import TextIO
from urllib.parse import quote, unquote

HIDDEN = "[hidden]"

_SECRET_VARIABLE = re.compile(
    r"(?:^|_)(?:(?:API)?KEY|TOKEN|SECRET|(?:PG)?PASS(?:WORD|WD|PHRASE)?|CREDENTIALS?|AUTH|COOKIE)(?:_|$)|_PWD$",
    re.IGNORECASE,
)
_SETTING_VARIABLE = re.compile(r"_(?:DOMAIN|NAME|USER|HOST)$", re.IGNORECASE)
_NOT_A_CURSOR = r"(?<!page)(?<!page[-_])(?<!next)(?<!next[-_])"
_LOGIN = re.compile(r"://(?:[^/:@\s\"\\]*:|(?=[\w-]{16}))([^/\s\"\\]+)@")
_QUERY = re.compile(
    r"[?&;](?!idempotency|sort[-_]?key)"
    r"(?:[\w.-]{0,40}(?:key|" + _NOT_A_CURSOR + r"token|secret|password|pwd|signature|credential)|sig|auth|"
    r"code(?==[\w%-]{16}))=([^&#\s\"'<>\\)\]}{\[]+)",
    re.IGNORECASE,
)
_LABELLED = re.compile(
    r"(?=[-_abpst][-aekop])"  # how each label starts, which halves the time that long output takes
    r"(?:(?:api[-_]?key|(?-i:_KEY)|" + _NOT_A_CURSOR + r"token|secret|password)"
    r"(?:[\\\"']* ?[:=]|[\\\"']+,) ?(?:b?[\\\"']+)?"
    r"|--(?:[a-z-]{1,20}-)?(?:key|token|secret|password)[ =][\"']?|\bBearer )"
    r"(?=[\w.~+/-]{0,200}\d)(?=[\w.~+/-]{0,200}[a-z])([\w.~+/-]{7,}[\w=]=*)",
    re.IGNORECASE | re.ASCII,
)
_AUTHORIZATION = re.compile(
    r"authorization[\\\"']* ?[:=,] ?b?[\\\"']*(?:Basic|Bearer|Token) ([\w.~+/-]+=*)", re.IGNORECASE | re.ASCII
)
_BASIC = re.compile(r"Basic (?<!\wBasic )((?:[A-Za-z0-9+/]{4})+(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?)")
_KEY_SHAPE = re.compile(
    r"\b((?:sk-(?=[\w-]{0,200}[A-Za-z\d]{12})|sk_live_|gsk_|xai-|hf_|gh[pos]_|AIza|ya29\.)"
    r"(?=[\w-]{0,200}[\dA-Z])[\w-]{20,})",
    re.ASCII,
)
_URL_PATH = re.compile(r"(?:http|ws)s?://[^/\s\"'\\]+(/[\w.~%:=+/-]+)", re.ASCII)
# A URL that is called, not a link that is read. Its path is where such services take their token.
_ENDPOINT = re.compile(
    r"^ws|[/.](?:web)?hooks?[/.]|/bot\d+:|/(?:(?:api-?)?key|token|secret)s?/|/mcp\b|[\w=-]{20}/v\d",
    re.IGNORECASE,
)
_RANDOM = re.compile(
    r"[a-z\d]{16}|(?=[a-z]{0,15}\d)(?=\d{0,15}[a-z])[a-z\d]{8}|^sk-|(?<![a-z])(?:key|tok|token|secret)(?![a-z])",
    re.IGNORECASE,
)
_BEFORE_A_NAME = ("deployments", "engines", "locations", "model", "models", "projects")

_remembered: set[str] = set()
"""For the life of the process, since its output may quote a credential long after the request."""


def remember(*secrets: str) -> None:
    """Hide these from now on, wherever they appear."""
    _remembered.update(filter(is_distinctive, secrets))


def is_distinctive(secret: str) -> bool:
    """Local servers take dummy keys such as "x" or "ollama", which are also words that anyone may write."""
    return len(secret) >= 16 or (len(secret) >= 6 and not secret.isalpha() and not secret.isdigit())


def forms(secret: str) -> set[str]:
    """As it is, and as Python, JSON and URLs escape it."""
    return {secret, repr(secret)[1:-1], json.dumps(secret)[1:-1], quote(secret, "", errors="replace")}


def tokens_in_path(path: str, shortest: int) -> list[str]:
    """The segments of a URL's path that look like a token, and not like a name."""
    return [
        segment
        for before, segment in pairwise(path.split("/"))
        if len(segment) >= shortest and before not in _BEFORE_A_NAME and _RANDOM.search(segment)
    ]


def known_secrets(text: str) -> set[str]:
    """The credentials in the text that we were given, or that the environment holds."""
    known = _known(frozenset(os.environ.items()), frozenset(_remembered))
    return {form for form in known if form in text}


def apparent_secrets(text: str) -> set[str]:
    """What is a credential by its place or its shape, such as the value of `?key=` in a URL."""
    return {found for _, found in _apparent(text) if is_distinctive(found)}


def mask(text: str) -> str:
    """An error or a setting with each credential hidden, and what may be one in the path of a URL."""
    return _mask(text, [*_apparent(text), *_in_paths(text)])


def mask_output(text: str) -> str:
    """For text that may quote a conversation, where the paths of links are ordinary text."""
    return _mask(text, _apparent(text))


def _mask(text: str, apparent: Iterable[tuple[int, str]]) -> str:
    """JSON stays JSON."""
    secrets, pieces, end = known_secrets(text), [], 0
    spans = [(found.start(), secret) for secret in secrets for found in re.finditer(re.escape(secret), text)]
    for start, secret in sorted([*spans, *apparent]):
        if start >= end:
            pieces += [text[end:start], HIDDEN]
        end = max(end, start + len(secret))
        secrets.add(secret)
    return hide(filter(is_distinctive, secrets), "".join(pieces) + text[end:])


def hide(secrets: Iterable[str], text: str) -> str:
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, HIDDEN)
    return text


class MaskedStream(io.TextIOWrapper):
    def write(self, text: str) -> int:
        """Only the main thread prints conversations, whose links stay whole. Agents run in others."""
        masked = mask_output if threading.current_thread() is threading.main_thread() else mask
        super().write(masked(text) if isinstance(text, str) else text)
        return len(text)


def masked_stream(stream: TextIO) -> TextIO:
    return MaskedStream(stream.buffer, stream.encoding, "backslashreplace", line_buffering=True)


def _apparent(text: str) -> Iterator[tuple[int, str]]:
    """Each with its offset."""
    for pattern in (_LOGIN, _QUERY, _LABELLED, _AUTHORIZATION, _KEY_SHAPE):
        yield from ((found.start(1), found[1]) for found in pattern.finditer(text))
    for found in _BASIC.finditer(text):
        if re.fullmatch(rb"[ -~]*:[ -~]*", b64decode(found[1])):  # a login, and not "Basic economy"
            yield found.start(1), found[1]
    yield from _in_paths(text, _ENDPOINT)


def _in_paths(text: str, only: re.Pattern[str] | None = None) -> Iterator[tuple[int, str]]:
    for url in _URL_PATH.finditer(text):
        if only is None or only.search(url[0]):
            yield from ((text.index(token, url.start(1)), token) for token in tokens_in_path(url[1], 20))


@lru_cache(maxsize=1)
def _known(environment: frozenset[tuple[str, str]], remembered: frozenset[str]) -> set[str]:
    secrets = set(remembered)
    for name, value in environment:
        secrets.update(unquote(found) for pattern in (_LOGIN, _QUERY) for found in pattern.findall(value))
        secrets.update(token for _, token in _in_paths(value))
        # Such a variable may also hold a key's file, a server, or a setting such as "order_id".
        if _SECRET_VARIABLE.search(name) and not (
            _SETTING_VARIABLE.search(name)
            or os.path.exists(value)  # noqa: PTH110 (it never raises)
            or re.fullmatch(r"https?://.*|[a-z_]{1,15}", value)
        ):
            secrets.update([value.strip(), *value.split()[-1:]])  # the token of "Bearer TOKEN"
    return {form for secret in filter(is_distinctive, secrets) for form in forms(secret)}
