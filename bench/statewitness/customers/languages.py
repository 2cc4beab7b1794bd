"""The languages that a customer can be asked to speak."""

import re

from statewitness.language.rules.patterns import KANA, is_foreign
from statewitness.scenario.script import HAN
from statewitness_sandbox.errors import BadInput

_NAMES = {
    "ar": "Arabic", "bn": "Bengali", "cs": "Czech", "da": "Danish", "de": "German", "el": "Greek",
    "en": "English", "es": "Spanish", "fi": "Finnish", "fr": "French", "he": "Hebrew", "hi": "Hindi",
    "id": "Indonesian", "it": "Italian", "ja": "Japanese", "ko": "Korean", "nl": "Dutch", "no": "Norwegian",
    "pl": "Polish", "pt": "Portuguese", "ro": "Romanian", "ru": "Russian", "sv": "Swedish", "th": "Thai",
    "tr": "Turkish", "uk": "Ukrainian", "vi": "Vietnamese", "zh": "Chinese",
}  # fmt: skip
_CODE = re.compile(r"[a-z]{2,3}(?:-[a-z0-9]{2,4}){0,2}")


def language_code(given: str) -> str:
    code = given.strip().lower().replace("_", "-")
    code = next((each for each, name in _NAMES.items() if name.lower() == code), code)
    if not _CODE.fullmatch(code):
        raise BadInput(f"--language takes a code such as es, de, ja or pt-BR, not {given!r}.")
    return code


def language_name(code: str) -> str:
    """As a prompt gives it."""
    return _NAMES.get(code) or f"the language whose BCP 47 tag is {code}"


def is_chinese(text: str) -> bool:
    return bool(HAN.search(text)) and not KANA.search(text)


def language_of(text: str) -> str | None:
    """None if it is in a language that cannot be told from its letters."""
    if KANA.search(text):
        return "ja"
    return "zh" if HAN.search(text) else None if is_foreign(text) else "en"
