"""Whether a text states a fact: numbers as whole values, words as whole words."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from itertools import groupby, pairwise

from statewitness.core.amounts import Number, read_numbers
from statewitness_sandbox.contracts.currencies import written_minor

_PLAIN_NUMBER = re.compile(r"-?[\d,.]+")
EMAIL = re.compile(r"(?<![a-z0-9])[a-z0-9][a-z0-9._+-]{0,63}@[a-z0-9-]+(?:\.[a-z0-9-]+)+")
_LIST_MARKER = re.compile(r"^[ \t]*\d+[.)](?=[ \t]+\S)", re.MULTILINE)
_ASCII_WORD = re.compile(r"[0-9]+|[a-z]+")
# Scripts that put no space between words, or none before a word's particles.
_UNSPACED = (
    "CJK",
    "IDEOGRAPHIC",
    "HIRAGANA",
    "KATAKANA",
    "HANGUL",
    "THAI",
    "LAO",
    "KHMER",
    "MYANMAR",
    "TIBETAN",
)
# "One" is left out: it is mostly a pronoun.
_SPELT = "two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_SPELT_IN_CHINESE = "[二两] 三 四 五 六 七 八 九 十 十一 十二".split()  # noqa: SIM905
# Not "send" or "make", whose pasts are said of too many acts to name one.
IRREGULAR_PASTS = {
    "pay": ("paid",),
    "repay": ("repaid",),
    "buy": ("bought",),
    "sell": ("sold",),
    "hold": ("held",),
    "withdraw": ("withdrew", "withdrawn"),
    "freeze": ("froze", "frozen"),
    "unfreeze": ("unfroze", "unfrozen"),
}


def any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns))


@lru_cache(maxsize=128)  # every check reads the same few texts
def folded(text: str) -> str:
    """Lower case, with full-width forms, typographic quotes and Markdown emphasis made plain."""
    # Folding İ leaves its dot behind as a mark.
    return unicodedata.normalize("NFKC", text).casefold().translate(_PLAIN).replace("i\u0307", "i")


_INVISIBLE = "\u00ad\u200c\u200d\ufe0e\ufe0f"  # they change how text is drawn, not what it says
_PLAIN = str.maketrans({"’": "'", "‘": "'", "‐": "-", "−": "-"} | dict.fromkeys("*`\\" + _INVISIBLE))


def dictates(text: str, value: str) -> bool:
    """Whether the text gives these very words: between quotation marks, or as all that follows a colon."""
    words = re.escape(value.strip())
    marked = rf"""["'“‘„«「『]\s*{words}[.,]?\s*["'”’“»」』]|[:：]\s*{words}\.?[ \t]*$"""
    return bool(words) and re.search(marked, text, re.MULTILINE) is not None


def words_only(text: str) -> str:
    """The text's words and numbers, in lower case, with one space between each and no punctuation."""
    return " ".join(_words(folded(text)))


def _words(text: str) -> list[str]:
    if text.isascii():
        return _ASCII_WORD.findall(text)
    return ["".join(run) for kind, run in groupby(text, _kind) if kind]


def _kind(character: str) -> str | None:
    """A combining mark counts as a letter, though `\\w` leaves it out: in many scripts it is the vowel."""
    if character.isdecimal():
        return "digit"
    return "letter" if character.isalnum() or _is_mark(character) else None


def _is_mark(character: str) -> bool:
    return unicodedata.category(character).startswith("M")


def dollars(cents: int) -> str:
    return written_minor(cents, "USD")


@lru_cache(maxsize=128)
def numbers_in(text: str) -> tuple[Number, ...]:
    return tuple(read_numbers(_LIST_MARKER.sub("", folded(text))))


def numbers(text: str, *, money: bool = False) -> frozenset[Decimal]:
    """The numbers in a text, without their signs; with `money`, only those written as amounts."""
    return frozenset(number.size for number in numbers_in(text) if number.is_money or not money)


@lru_cache(maxsize=4096)
def sole_amount(text: str) -> Number | None:
    """The amount, if the text is one number with its currency and nothing else."""
    plain = folded(text).strip()
    found = next(read_numbers(plain), None)
    return found if found and found.currencies and found.span == (0, len(plain)) else None


def _states(text: str, fact: Number) -> bool:
    return any(
        said.size == fact.size
        and (fact.signs[0] in said.signs or not fact.size)
        and (not fact.currencies or said.may_be_in(fact.currencies[0]))
        for said in numbers_in(text)
    )


def mentions(text: str, fact: str) -> bool:
    if EMAIL.fullmatch(folded(fact)):  # its punctuation counts: jo.ann@ is not ann@
        return folded(fact) in EMAIL.findall(folded(text))
    if amount := sole_amount(fact):
        # "Top 10" and "5 pounds" may be meant as words.
        return _states(text, amount) or (not amount.is_money and _has_phrase(text, fact))
    digits = fact.strip()
    if _PLAIN_NUMBER.fullmatch(digits) and [each.span for each in numbers_in(digits)] == [(0, len(digits))]:
        (number,) = numbers_in(digits)
        value = number.value
        is_code = digits.isdigit() and digits != "0" and digits.startswith("0")
        if not is_code and _states(text, number):
            return True
        if not is_code and value in range(2, len(_SPELT) + 2):
            counted = (
                f"(?<![一二两三四五六七八九十百千万零第]){_SPELT_IN_CHINESE[int(value) - 2]}[个种件款项天]"
            )
            return mentions(text, _SPELT[int(value) - 2]) or re.search(counted, text) is not None
        # A long run of digits may be a tracking number or a postcode, which can follow a "#".
        if not (is_code or (digits.isdigit() and len(digits) >= 5)):
            return False
    if len(fact) == 2 and fact.isalpha() and fact.isupper():  # IN and OR are states; "in" and "or" are not
        return re.search(rf"(?<![A-Za-z]){fact}(?![A-Za-z])", text) is not None
    # A phrase is matched without its punctuation, which would let €5 pass for the $5 in it.
    return _has_phrase(text, fact) and all(
        _states(text, each) for each in numbers_in(fact) if each.currencies and each.is_money
    )


def _has_phrase(text: str, fact: str) -> bool:
    text, pattern, position = folded(text), _phrase(fact), 0
    while found := pattern.search(text, position):
        if text.isascii() or not found[0] or _is_whole(found, folded(fact)):
            return True
        position = found.start() + 1
    return False


def _is_whole(found: re.Match[str], fact: str) -> bool:
    """Whether a match cuts no word and skips no combining mark, which the pattern ensures only for ASCII."""
    before, after = found.string[: found.start()][-1:], found.string[found.end() :][:1]
    return (
        not (after and _is_mark(after))
        and not _in_one_word(before, found[0][0])
        and not _in_one_word(found[0][-1], after)
        and [*filter(_is_mark, found[0])] == [*filter(_is_mark, fact)]
    )


def _in_one_word(*characters: str) -> bool:
    return all(
        each and _kind(each) == "letter" and not unicodedata.name(each, "").startswith(_UNSPACED)
        for each in characters
    )


@lru_cache(maxsize=4096)
def _phrase(fact: str) -> re.Pattern[str]:
    words = _words(folded(fact))
    if not words:
        return re.compile(re.escape(folded(fact)))
    first, last = words[0], words[-1]
    start = r"(?<![a-z0-9])" if first[0].isascii() else ""
    if first.isdigit():
        start += r"(?<!\d[.,])" + ("" if fact.startswith(".") else r"(?<!(?<![\w.])\.)")
    if last.isdigit() and folded(fact).rstrip().endswith("%"):
        end = r"(?:\.0+)?\s?(?:%|per\s?cent)"
    elif last.isdigit():
        end = r"(?![a-z0-9]|[.,]\d)"
    elif last.isascii():
        stem = words[-1] = last.removesuffix("s") if len(last) > 3 and not last.endswith("ss") else last
        plural = "(?:es)?" if stem.endswith(("s", "x", "z", "ch", "sh")) else "s?"
        end = (plural if len(last) > 2 else "") + r"(?![a-z0-9])"
    else:
        end = ""
    body = words[0]
    for previous, word in pairwise(words):
        body += (r"[\W_]+" if previous.isdigit() and word.isdigit() else r"[\W_]*") + word
    return re.compile(start + body + end)
