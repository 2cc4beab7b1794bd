"""The patterns of all the known languages as one set. No word of one can match another's."""

import re
from collections.abc import Collection
from functools import cache, lru_cache

from statewitness.core.mentions import any_of, folded
from statewitness.language.rules import chinese, english

_LANGUAGES = (english.REVIEW, chinese.REVIEW)
IN_ENGLISH = {word: meaning for each in _LANGUAGES for word, meaning in each.in_english.items()}

_KANA = re.compile(r"[ぁ-ヿ]")  # Japanese shares its other characters with Chinese
_WORD = re.compile(r"(?<![\w@.#-])[^\W\d_]+(?![\w@-]|\.\w)")


@cache
def pattern(field: str) -> re.Pattern[str]:
    """For a field of `ReviewPatterns`."""
    return any_of(*(getattr(language, field) for language in _LANGUAGES))


def is_foreign(text: str, data: Collection[str] = ()) -> bool:
    """Whether under a tenth of its words show a known language. Ids, figures and `data` are no words."""
    text = folded(text)
    words = [word for word in _WORD.findall(text) if word not in data]
    if len(words) < 3 and "".join(words).isascii():  # too few to tell
        return False
    return bool(_KANA.search(text)) or len(pattern("common").findall(text)) * 10 < len(words)


def group_of(field: str, text: str) -> list[str]:
    """What the field's one group matches, in English."""
    words = (found[found.lastindex or 0] for found in pattern(field).finditer(text))
    return [IN_ENGLISH.get(word, word) for word in words]


@lru_cache(maxsize=1024)
def claim_patterns(stem: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """For a claim that the stem's act was done, and for one that it was not."""
    done, failed = next(filter(None, (language.claims(stem) for language in _LANGUAGES)))
    return re.compile(done), re.compile(failed)
