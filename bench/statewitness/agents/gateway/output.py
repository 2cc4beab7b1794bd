"""An external agent's output, shortened and stripped of secrets so that it can be recorded."""

import os
import re
from collections.abc import Iterator, Mapping

from statewitness.core.masking import forms, mask

MAX_OUTPUT_BYTES = 20_000_000
_KEPT_BYTES = 200_000
_SHOWN_CHARACTERS = 4000
_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASS|CRED|AUTH|COOKIE|PRIVATE|(^|_)PIN$|_PWD$", re.IGNORECASE)
_PASSWORD_IN_URL = re.compile(r"://[^/:@]*:([^/@]+)@")


class Output:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self._environment = environment
        self._tail = b""
        self._size = 0

    @property
    def is_too_large(self) -> bool:
        return self._size > MAX_OUTPUT_BYTES

    def add(self, piece: bytes) -> None:
        self._size += len(piece)
        self._tail = (self._tail + piece)[-_KEPT_BYTES:]

    def appended_to(self, sentence: str) -> str:
        """The sentence, and then the end of the output if there was any."""
        secrets = {form: name for name, value in self._environment.items() for form in _secrets(name, value)}
        text = self._tail.decode(errors="replace")
        if secrets:
            longest_first = sorted(secrets, key=len, reverse=True)
            text = re.sub(
                "|".join(map(re.escape, longest_first)), lambda found: f"[${secrets[found[0]]}]", text
            )
            if self._size > _KEPT_BYTES:  # the cut may have left half a secret
                text = text[len(longest_first[0]) :]
        text = mask(text).strip()[-_SHOWN_CHARACTERS:]
        return f"{sentence} The end of its output:\n{text}" if text else sentence


def _secrets(name: str, value: str) -> Iterator[str]:
    """The texts to hide for a variable. Any long value may be a secret, unless it is a local path."""
    named = bool(_SECRET_NAME.search(name))
    if not named and value.startswith("/") and os.path.exists(value):  # noqa: PTH110 (it never raises)
        return
    yield from _PASSWORD_IN_URL.findall(value)
    parts = {value, *map(str.strip, value.splitlines())}
    if named:
        parts.update(value.split()[-1:])  # the token of "Bearer TOKEN"
    for part in parts:
        if len(part) >= (4 if named else 8):
            yield from forms(part)
    if named and 0 < len(value) < 4:  # by itself, it would turn up in any text
        yield from (form.format(name, value) for form in ("{}={}", "{}: {}", "'{}': '{}'", '"{}": "{}"'))
