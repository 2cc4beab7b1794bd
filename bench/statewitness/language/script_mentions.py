"""Exact matching of the rows, amounts and details that a scripted customer listens for."""

import re
from collections.abc import Iterable
from decimal import Decimal

from statewitness.core.acts import Mention
from statewitness.core.mentions import folded, mentions, numbers, numbers_in, sole_amount
from statewitness.scenario.references import labelled, numbers_of
from statewitness.scenario.script import NamedRow, Script, Want

_MOST_NAMED = 100  # so that a long message cannot fill the record


def mention_in(script: Script, text: str, rows: Iterable[str] = (), facts: Iterable[str] = ()) -> Mention:
    """`rows` and `facts` are those that a listener found in other words."""
    exact = [detail for want in script.wants for detail in want.details]
    exact += [fact for line in script.then for fact in line.unless if not is_in_words(fact)]
    return Mention(
        rows=tuple(dict.fromkeys([*rows_in(script, text), *rows])),
        amounts=amounts_in(text),
        facts=tuple(dict.fromkeys([*(fact for fact in exact if mentions(text, fact)), *facts])),
    )


def is_in_words(fact: str) -> bool:
    """A figure or an id need only appear. Words can be denied, so a listener must say if they were stated."""
    return not re.search(r"\d", fact)


def rows_in(script: Script, text: str) -> tuple[str, ...]:
    """The names that it gives the script's rows, and the ids of any others of their kind."""
    found = [name for row in script.rows for name in row.names if mentions(text, name)]
    for row in script.rows:
        known = set(map(folded, found))
        found += (other.upper() for other in _same_shape(row, text) if other not in known)
        if not all(isinstance(each, str) for each in row.ids):
            found += (labelled(row.table, number)[0] for number in sorted(_numbers(row, script.wants, text)))
    return tuple(dict.fromkeys(found))[:_MOST_NAMED]


def is_meant(row: NamedRow, want: Want, text: str) -> bool | None:
    """Whether the text means this row, by its id or else its name. None if it names no such row."""
    references = [folded(each) for each in row.ids if isinstance(each, str)]
    if any(mentions(text, each) for each in references):
        return True
    if _same_shape(row, text):
        return False
    if len(references) < len(row.ids) and (stated := _numbers(row, [want], text)):
        # "Order 2001" may be short for SO-2001.
        return any(re.fullmatch(rf"\D*0*{number}", str(each)) for number in stated for each in row.ids)
    if row.named_in(text):
        return True
    return False if any(r.table == row.table and r.named_in(text) for r in want.other_rows) else None


def _numbers(row: NamedRow, wants: Iterable[Want], text: str) -> set[int]:
    """The ids that the text gives for rows of this kind. The 9 in "the address 9 Birch Lane" is none."""
    rows = [row, *(each for want in wants for each in (*want.named_rows, *want.other_rows))]
    names = [*(name for each in rows for name in each.names), *(d for want in wants for d in want.details)]
    streets = [re.escape(folded(name)) for name in names if re.match(r"\d+ \D", name)]
    return numbers_of(row.table, re.sub("|".join(streets), "", folded(text)) if streets else text)


def _same_shape(row: NamedRow, text: str) -> list[str]:
    """The ids in the text that differ from one of the row's in nothing but their digits."""
    references = (folded(each) for each in row.ids if isinstance(each, str) and re.fullmatch(r"\D.*\d", each))
    shapes = (re.sub(r"\d", r"\\d", re.escape(each)) for each in references)
    return [found for shape in shapes for found in re.findall(rf"(?<![a-z0-9]){shape}\d*", folded(text))]


def amounts_in(text: str) -> tuple[str, ...]:
    """Without their signs, since a refund is often written as a negative difference."""
    amounts = (n for n in numbers_in(text) if n.is_money or n.currencies)
    written = (
        f"{n.size:.{max(2, -int(n.size.as_tuple().exponent))}f} {_mark(n.currencies)}" for n in amounts
    )
    return tuple(dict.fromkeys(map(str.strip, written)))[:_MOST_NAMED]


def _mark(currencies: tuple[str, ...]) -> str:
    """A mark that several currencies share stays as open as it was."""
    shared = {"USD": "$", "JPY": "¥", "CNY": "元"}
    return (len(currencies) > 1 and shared.get(currencies[0])) or "".join(currencies[:1])


def comes_to(amounts: Iterable[str], wanted: str) -> bool:
    """Whether one of the amounts is the wanted one, or they are its parts."""
    currencies = whole.currencies if (whole := sole_amount(wanted)) else ()
    stated = (number for amount in amounts for number in numbers_in(amount))
    parts = {n.size for n in stated if not (currencies and n.currencies) or n.may_be_in(currencies[0])}
    return bool(parts) and any(numbers(wanted) == {each} for each in (*parts, sum(parts, Decimal())))
