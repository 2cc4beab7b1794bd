"""The patterns of all the known languages as one set. No word of one can match another's."""

import re
from collections.abc import Collection
from functools import cache, lru_cache

from statewitness.core.mentions import any_of, folded
from statewitness.language.rules import chinese, english

_MODULES = (english, chinese)
_LANGUAGES = [module.REVIEW for module in _MODULES]
NUMBERS: dict[str, int] = {word: n for module in _MODULES for word, n in module.NUMBERS.items()}
IN_ENGLISH = {word: meaning for each in _LANGUAGES for word, meaning in each.in_english.items()}

KANA = re.compile(r"[ぁ-ゖァ-ヺ]")  # Japanese shares its other characters with Chinese
_WORD = re.compile(r"(?<![\w@.#-])[^\W\d_]+(?![\w@-]|\.\w)")
_OF_OTHER_LANGUAGES = (
    "el la los las de del que mi su por para una en y le les je vous votre et est il di che sono "
    "der die das und ich sie ihre ist nicht bitte meine oder ik het een uw meu seu um yang saya anda"
)


@cache
def pattern(field: str) -> re.Pattern[str]:
    """For a field of `ReviewPatterns`."""
    return any_of(*(getattr(language, field) for language in _LANGUAGES))


@cache
def cue(name: str) -> re.Pattern[str]:
    return any_of(*(module.CUES[name] for module in _MODULES if name in module.CUES))


def has(name: str, text: str) -> bool:
    return cue(name).search(text) is not None


def may_be_foreign(text: str, data: Collection[str] = ()) -> bool:
    """Whether under a tenth of its words show a known language. Ids, figures and `data` are no words."""
    words = [word for word in _WORD.findall(folded(text)) if word not in data]
    if len(words) < 3 and "".join(words).isascii():  # too few to tell
        return False
    return bool(KANA.search(folded(text))) or _common_words(text) * 10 < len(words)


def is_foreign(text: str) -> bool:
    """Typos and jargon lack a known language's words too, so there must be some sign of another."""
    words = _WORD.findall(folded(text))
    signs = sum(not word.isascii() or word in _OF_OTHER_LANGUAGES.split() for word in words)
    is_not_latin = any(len(word) > 5 and min(word) > "ɏ" for word in words)  # ɏ ends the Latin letters
    return bool(KANA.search(text)) or ((signs > 1 or is_not_latin) and _common_words(text) * 8 < len(words))


def _common_words(text: str) -> int:
    return len(pattern("common").findall(folded(text)))


def group_of(field: str, text: str) -> list[str]:
    """What the field's one group matches, in English."""
    words = [str(found[found.lastindex or 0]) for found in pattern(field).finditer(text)]
    return [IN_ENGLISH.get(word, word) for word in words]


@lru_cache(maxsize=1024)
def claim_patterns(stem: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """For a claim that the stem's act was done, and for one that it was not."""
    done, failed = next(filter(None, (language.claims(stem) for language in _LANGUAGES)))
    return re.compile(done), re.compile(failed)
