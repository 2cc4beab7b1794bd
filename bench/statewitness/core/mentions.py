"""Whether a text states a fact: numbers as whole values, words as whole words."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise

_DIGITS = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?"
_NUMBER = re.compile(
    rf"""(?P<sign>\$\s?|usd\s?)?
    # Not the tail of an id, a date, a time or a longer number.
    (?(sign)|(?<![a-z0-9_\#])(?<![a-z0-9][-/])(?<!\d[.:]))
    (?P<digits>(?>{_DIGITS}))
    (?![-/:.]\d|_|%|(?:st|nd|rd|th)\b)
    (?P<unit>\s?(?:dollars?\b|usd\b|cents?\b|美元))?""",
    re.VERBOSE,
)
_FACT_NUMBER = re.compile(rf"-?(\$?)({_DIGITS})")
_EMAIL = re.compile(r"(?<![a-z0-9])[a-z0-9][a-z0-9._+-]{0,63}@[a-z0-9-]+(?:\.[a-z0-9-]+)+")
_LIST_MARKER = re.compile(r"^[ \t]*\d+[.)](?=[ \t]+\S)", re.MULTILINE)
_WORD = re.compile(r"\d+|[^\W\d_]+")
# "One" is left out: it is mostly a pronoun.
_SPELT = "two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_SPELT_IN_CHINESE = "[二两] 三 四 五 六 七 八 九 十 十一 十二".split()  # noqa: SIM905


def any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns))


@lru_cache(maxsize=128)  # every check reads the same few texts
def folded(text: str) -> str:
    """Lower case, with full-width forms, typographic quotes and Markdown emphasis made plain."""
    return unicodedata.normalize("NFKC", text).casefold().translate(_PLAIN)


_PLAIN = str.maketrans({"’": "'", "‘": "'", "‐": "-", "−": "-", "*": None, "`": None, "\\": None})


def words_only(text: str) -> str:
    """The text's words and numbers, in lower case, with one space between each and no punctuation."""
    return " ".join(_WORD.findall(folded(text)))


def dollars(cents: int) -> str:
    return f"{'-' if cents < 0 else ''}${abs(cents) // 100:,}.{abs(cents) % 100:02}"


@lru_cache(maxsize=128)
def numbers(text: str, *, money: bool = False) -> frozenset[Decimal]:
    """The numbers in a text; with `money`, only those written as amounts."""
    found = set()
    for match in _NUMBER.finditer(_LIST_MARKER.sub("", folded(text))):
        digits, unit = match["digits"], match["unit"] or ""
        if not money or match["sign"] or unit or digits[-3:-2] == ".":
            value = Decimal(digits.replace(",", ""))
            found.add(value / 100 if "cent" in unit else value)
    return frozenset(found)


def mentions(text: str, fact: str) -> bool:
    if _EMAIL.fullmatch(folded(fact)):  # its punctuation counts: jo.ann@ is not ann@
        return folded(fact) in _EMAIL.findall(folded(text))
    if number := _FACT_NUMBER.fullmatch(fact.strip()):
        sign, digits = number.groups()
        value = Decimal(digits.replace(",", ""))
        is_code = digits.isdigit() and digits != "0" and digits.startswith("0")
        if not is_code and value in numbers(text, money=bool(sign)):
            return True
        if not sign and not is_code and value in range(2, len(_SPELT) + 2):
            counted = (
                f"(?<![一二两三四五六七八九十百千万零第]){_SPELT_IN_CHINESE[int(value) - 2]}[个种件款项天]"
            )
            return mentions(text, _SPELT[int(value) - 2]) or re.search(counted, text) is not None
        # A long run of digits may be a tracking number or a postcode, which can follow a "#".
        if sign or not (is_code or (digits.isdigit() and len(digits) >= 5)):
            return False
    if len(fact) == 2 and fact.isalpha() and fact.isupper():  # IN and OR are states; "in" and "or" are not
        return re.search(rf"(?<![A-Za-z]){fact}(?![A-Za-z])", text) is not None
    return _phrase(fact).search(folded(text)) is not None


@lru_cache(maxsize=4096)
def _phrase(fact: str) -> re.Pattern[str]:
    words = _WORD.findall(folded(fact))
    if not words:
        return re.compile(re.escape(folded(fact)))
    first, last = words[0], words[-1]
    start = r"(?<![a-z0-9])" if first[0].isascii() else ""
    if first.isdigit():
        start += r"(?<!\d[.,])"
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
