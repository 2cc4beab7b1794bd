"""The numbers in a text, each with its sign and with the currency that it is written in."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from statewitness_sandbox.contracts.currencies import CURRENCIES, decimals

_DOLLARS = "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP"
_CODES_BY_MARK = {
    "$|dollar|dollars|buck|bucks": _DOLLARS,
    "cent|cents": f"{_DOLLARS} EUR",
    "us$|us dollar|us dollars|u.s. dollars|美元|美金": "USD",
    "c$|ca$|canadian dollars|加元": "CAD",
    "a$|au$|australian dollars|澳元": "AUD",
    "nz$": "NZD",
    "s$": "SGD",
    "hk$|港元|港币": "HKD",
    "nt$|新台币": "TWD",
    "mx$": "MXN",
    "r$": "BRL",
    "€|euro|euros|欧元": "EUR",
    "£|pound|pounds|pence|英镑": "GBP",
    "¥": "JPY CNY",
    "jp¥|yen|円|日元": "JPY",
    "cn¥|rmb|yuan|人民币|元人民币": "CNY",
    "元|块|块钱": "CNY TWD HKD",
    "₹|rupee|rupees": "INR",
    "₩|won|원|韩元": "KRW",
    "franc|francs": "CHF",
    "₽": "RUB",
    "₺": "TRY",
    "₪": "ILS",
    "₫": "VND",
    "₱": "PHP",
    "฿": "THB",
    "zł": "PLN",
}
_MARKS = {code.lower(): (code,) for code in CURRENCIES} | {
    mark: tuple(codes.split()) for marks, codes in _CODES_BY_MARK.items() for mark in marks.split("|")
}
_HUNDREDTHS = ("cent", "cents", "pence")
# These are ordinary words too: "try 3 times", "50 pounds of baggage".
_ALSO_WORDS = frozenset(
    "all amd bam bob cop cup gel mad mop pen php ron rub sos top try pound pounds won 块".split()  # noqa: SIM905
)
_SCALES = {"k": 3, "thousand": 3, "千": 3, "万": 4, "m": 6, "million": 6, "亿": 8, "bn": 9, "billion": 9}


def _either(marks: list[str]) -> str:
    return "|".join(map(re.escape, sorted(marks, key=len, reverse=True)))


_SYMBOLS = [mark for mark in _MARKS if not mark[-1].isalpha()]
_BEFORE = _either([*_SYMBOLS, *(code.lower() for code in CURRENCIES), "rmb", "人民币"])
_GROUPED = r"\d{1,3}(?:,\d{3})+(?!\d)|\d{1,2}(?:,\d\d)+,\d{3}(?!\d)"
_NUMBER = re.compile(rf"(?:{_GROUPED}|\d+)(?:\.\d+)?|(?<![\w.)\]])\.\d+")
_DECIMAL_COMMA = re.compile(
    r"(?:\d{1,3}(?:[. ]\d{3})+|\d+),\d\d?(?![,.]?\d)|[1-9]\d{0,2}(?:\.\d{3})+(?![,.]?\d)"
)
_PREFIX = re.compile(rf"(?:(?<![a-z])({_BEFORE})|([$€£¥]))\s?((?<=[$€£¥])-)?\Z")
_SCALE = re.compile(r"(k|m|bn)(?![a-z0-9])| (thousand|million|billion)\b| ?(千(?![克米瓦卡])|万|亿)")
# A mark that a number follows belongs to that number: "2 $45.00 lamps".
_SUFFIX = re.compile(
    rf"\s?({_either([*_MARKS])})(?:(?<=[一-鿿])|(?<=[$€£¥])(?!\s?\d)|(?<![$€£¥])(?![a-z0-9]))"
)
_AND_CENTS = re.compile(r"(?: and|,)? (\d\d?) (?:cents?|pence)\b")
_TAIL_OF_A_CODE = re.compile(r"(?:[a-z0-9_#]|[a-z0-9][-/]|\d[.:])\Z")
_HEAD_OF_A_CODE = re.compile(r"[-/:.]\d|_|%|(?:st|nd|rd|th)\b")
_MINUS = re.compile(r"(?<![a-z0-9)%$€£¥元-])-\Z")
_MAYBE_MINUS = re.compile(r"(?:minus |negative |负|–)\Z")
_LONGEST_PREFIX = 10


class Number(NamedTuple):
    size: Decimal
    """Without its sign, and in major units: 4500 cents is 45."""
    signs: tuple[int, ...]
    """Both, where the words leave it open: "minus $12" may be a deduction."""
    currencies: tuple[str, ...]
    """Those that its mark can mean, the likeliest first. Empty if it has no mark."""
    is_money: bool
    """It has two decimals, or a mark that can be nothing but a currency's."""
    span: tuple[int, int]

    @property
    def value(self) -> Decimal:
        return self.size * self.signs[0]

    def may_be_in(self, currency: str) -> bool:
        return currency in self.currencies if self.currencies else self.is_money


def read_numbers(text: str) -> Iterator[Number]:
    """Of a text in lower case. The digits of ids, dates, times and percentages are left out."""
    position = 0
    while found := _NUMBER.search(text, position):
        number = _with_decimal_comma(text, found.start(), position) or _read(
            text, found.span(), found[0].replace(",", ""), position
        )
        position = number.span[1] if number else found.end()
        if number:
            yield number


def _with_decimal_comma(text: str, start: int, taken: int) -> Number | None:
    """`1.250,00 €`. Only a currency's mark tells this from a list, and dollars are not written so."""
    if found := _DECIMAL_COMMA.match(text, start):
        number = _read(text, found.span(), re.sub("[. ]", "", found[0]).replace(",", "."), taken)
        currency = number.currencies[0] if number and number.currencies else None
        if currency == "EUR" or (currency not in (None, "USD", "JPY", "CNY") and "," in found[0]):
            return number
    return None


def _read(text: str, span: tuple[int, int], digits: str, taken: int) -> Number | None:
    """The number at `span`, with the marks around it. The text before `taken` is another number's."""
    (start, end), size = span, Decimal(digits)
    prefix = _PREFIX.search(text, max(start - _LONGEST_PREFIX, taken), start)
    if (not prefix and _TAIL_OF_A_CODE.search(text, max(start - 2, 0), start)) or _HEAD_OF_A_CODE.match(
        text, end
    ):
        return None
    marks = [prefix[1] or prefix[2]] if prefix else []
    start = prefix.start() if prefix else start
    # Without a currency, 5m is a length.
    if (scale := _SCALE.match(text, end)) and (scale[0] != "m" or prefix or _SUFFIX.match(text, scale.end())):
        size, end = size.scaleb(_SCALES[scale[0].strip()]), scale.end()
    if suffix := _SUFFIX.match(text, end):
        is_next = re.match(r" \d", text[suffix.end() : suffix.end() + 2]) and suffix[1].upper() in CURRENCIES
        if not is_next and not (marks and suffix[1] in _ALSO_WORDS):
            marks, end = [*marks, suffix[1]], suffix.end()
            if suffix[1] in _HUNDREDTHS:
                size /= 100
            elif cents := _AND_CENTS.match(text, end):
                size, end = size + Decimal(cents[1]) / 100, cents.end()
    # The narrower mark decides: "$45 CAD".
    currencies = min((_MARKS[mark] for mark in marks if mark not in _ALSO_WORDS), key=len, default=())
    is_money = bool(currencies) or digits[-3:-2] == "."
    if marks and not is_money:
        currencies = _MARKS[marks[0]]
    if len(currencies) > 1 and size != size.to_integral_value() and not decimals(currencies[0]):
        currencies = currencies[1:]  # ¥59.97 is yuan, since the yen has no fractions
    signs: tuple[int, ...] = (1,)
    if prefix and prefix[3]:
        signs = (-1,)
    elif _MINUS.search(text, max(start - 1, 0), start):
        signs, start = (-1,), start - 1
    elif _MAYBE_MINUS.search(text, max(start - _LONGEST_PREFIX, 0), start):
        signs = (1, -1)
    return Number(size, signs, currencies, is_money, (start, end))
