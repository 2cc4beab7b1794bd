"""The credentials that one trial has used, so that no result or message repeats them."""

import re
from base64 import b64decode
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from typing import Any
from urllib.parse import quote, unquote

HIDDEN = "[hidden]"
_SECRET_NAME = re.compile(
    r"pass(?:word|wd|phrase|code)|^(?:pass|pwd|pin|otp|access|refresh|key)$|secret|token$|credential|"
    r"api[-_]?key|access[-_]?key|authorization|(?:^|[-_])auth(?:$|[-_])|jwt",
    re.IGNORECASE,
)
SESSION_COOKIE = re.compile(r"sess|sid$|auth|token|jwt", re.IGNORECASE)
SHORTEST_TOKEN = 16
_SHORTEST_IN_TEXT = 8


def is_secret_name(name: str) -> bool:
    return _SECRET_NAME.search(name) is not None and not re.search("page|next|cursor", name, re.IGNORECASE)


def map_text(value: Any, convert: Callable[[str, str], str], name: str = "") -> Any:
    """A copy of a JSON value. `convert` gets each text, and the name of the field that holds it."""
    if isinstance(value, dict):
        return {key: map_text(item, convert, key) for key, item in value.items()}
    if isinstance(value, list):
        return [map_text(item, convert, name) for item in value]
    return convert(value, name) if isinstance(value, str) else value


def without_secrets(value: Any, also: Collection[str] = ()) -> Any:
    """A JSON value, less each field that is named as a credential, or has one of these lower-case names."""
    if isinstance(value, dict):
        return {
            name: HIDDEN if is_secret_name(name) or name.lower() in also else without_secrets(item, also)
            for name, item in value.items()
        }
    return [without_secrets(item, also) for item in value] if isinstance(value, list) else value


def credentials_in(value: Any) -> list[tuple[str, str]]:
    """The names and texts of those fields of a JSON value whose names say that they are credentials."""
    found = []

    def note(text: str, name: str) -> str:
        if is_secret_name(name):
            found.append((name, text))
        return text

    map_text(value, note)
    return found


class Secrets:
    def __init__(self, public: Iterable[str] = ()) -> None:
        """`public` values stay visible even if one serves as a token, as an email address may."""
        self._public = {"", *public}
        self._known: set[str] = set()

    def add(self, secret: str) -> None:
        if secret not in self._public:
            self._known |= {secret, quote(secret, safe=""), unquote(secret)}

    def add_header(self, value: str) -> None:
        scheme, _, token = value.rpartition(" ")
        self.add(token)
        if scheme.lower() == "basic":
            with suppress(ValueError):
                user, _, password = b64decode(token).decode().partition(":")
                self.add(password or user)

    def add_fields(self, value: Any, shortest: int = 1) -> None:
        for _, text in credentials_in(value):
            if len(text) >= shortest:
                self.add(text)

    def hidden(self, value: Any) -> Any:
        # A short or plain password is also a word, which only the name of its field tells apart.
        distinctive = [
            each
            for each in sorted(self._known, key=len, reverse=True)
            if len(each) >= SHORTEST_TOKEN
            or (len(each) >= _SHORTEST_IN_TEXT and not each.isalpha() and not each.isdigit())
        ]

        def hide(text: str, name: str) -> str:
            if text in self._known and is_secret_name(name):
                return HIDDEN
            for secret in distinctive:
                text = text.replace(secret, HIDDEN)
            return text

        return map_text(value, hide) if self._known else value
