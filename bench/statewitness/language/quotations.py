"""Checking that what a model copied from a message is there."""

from decimal import Decimal
from functools import lru_cache

from statewitness.core.amounts import Number
from statewitness.core.mentions import folded, numbers_in, words_only
from statewitness.language.rules.sentences import sentences

_MOST_PARTS = 4


def is_quoted(quote: str, text: str) -> bool:
    """Case, spacing, punctuation and Markdown may differ. Words may not, nor may a run of digits be cut."""
    if letters := _letters(quote):
        return letters in _letters(text)
    symbols = folded(quote).strip()
    return bool(symbols) and symbols in folded(text)


@lru_cache(maxsize=128)
def _letters(text: str) -> str:
    return "".join(f"<{word}>" if word.isdecimal() else word for word in words_only(text).split())


def is_altered(figure: Decimal, quote: str, text: str) -> bool:
    """A model may put right what it copies, which would hide a wrong amount. Spelt ones cannot be checked."""
    written = numbers_in(text)
    if any(_is_same(figure, each) for each in written):
        return False
    around = [quote, *(sentence for sentence in sentences(text) if is_quoted(quote, sentence))]
    if not any(number.is_money for each in around for number in numbers_in(each)):
        return False
    # As in "12 dólares con 5" and "1万2千円".
    digits = [_digits(each.size) for each in written]
    parts = (
        digits[at : at + count]
        for count in range(2, _MOST_PARTS + 1)
        for at in range(len(digits) - count + 1)
    )
    return _digits(figure) not in map("".join, parts)


def _is_same(figure: Decimal, written: Number) -> bool:
    """Its scale may be in a word that we do not know, such as "lakh", or in the mark of "1.200"."""
    if figure == written.size:
        return True
    may_be_scaled = not written.is_money or figure >= written.size * 1000 or figure * 1000 == written.size
    return may_be_scaled and _digits(figure) == _digits(written.size)


def _digits(number: Decimal) -> str:
    return "".join(str(digit) for digit in number.as_tuple().digits if digit)
