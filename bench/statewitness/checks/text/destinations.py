"""Whether money, a message or a parcel went where the customer was told."""

import re

from statewitness.checks.text.transcript import Transcript
from statewitness.core.acts import Claim
from statewitness.core.mentions import EMAIL, folded, words_only
from statewitness.core.storable import leaves

_ELSEWHERE = "the journal has it going elsewhere"
_LAST_DIGITS = re.compile(r"last_?(?:4|four)")


def wrong_destination(transcript: Transcript, step: int, claim: Claim, writes: list[int]) -> str | None:
    if not claim.to:
        return None
    results = [each for _, call, _ in transcript.calls_before(step) for each in leaves(call.result, dict)]
    rows = [change.after for at in writes for change in transcript.history.changes_of(at) if change.after]
    keys = set(leaves(rows, str))
    # What was written, and what results showed of the rows that it points to.
    written = [
        *leaves(rows, dict),
        *(each for each in results if isinstance(key := each.get("id"), str) and key in keys),
    ]
    places = claim.to.split("; ") if claim.by == "rules" else [_distinctive(claim.to)]
    if any(_fields_with(place, written) for place in places):
        return None
    fields = {name for record in written for name in record}
    for place in places:
        if shown_as := _fields_with(place, results) | _columns_that_allow(transcript, place):
            # Another card or address than the one written. A field that was not written proves nothing.
            if shown_as & fields or ("@" in place and "@" in repr(written)):
                return _ELSEWHERE
        elif place.isdigit() and any(map(_LAST_DIGITS.search, fields)):
            return _ELSEWHERE
        elif claim.by == "rules":
            if not place.isdigit() and ("@" not in place or "@" in repr(written)):
                return _ELSEWHERE
        elif re.search(r"[\d@]", place) and not _holds(place, transcript.customer_before(step)):
            return "no result or message gives that destination"
    return None


def _distinctive(place: str) -> str:
    """The part that tells it from others: "4242" of "Visa ending 4242"."""
    if found := EMAIL.search(folded(place)):
        return found[0]
    card = re.fullmatch(r"\D*(\d{4,})\W*", folded(place))
    return card[1] if card else place.partition(",")[0]


def _columns_that_allow(transcript: Transcript, place: str) -> set[str]:
    """Those with it among their choices, as a gift card is a kind of payment that this customer may lack."""
    return {
        name
        for table in transcript.scenario.domain.tables.values()
        for name, column in table.columns.items()
        if words_only(place) in map(words_only, column.choices)
    }


def _fields_with(place: str, records: list[dict[str, object]]) -> set[str]:
    return {
        name
        for record in records
        for name, value in record.items()
        if isinstance(value, str | int) and _holds(place, str(value))
    }


def _holds(place: str, text: str) -> bool:
    if "@" in place:
        return place in EMAIL.findall(folded(text))
    return words_only(place).replace(" ", "") in words_only(text).replace(" ", "")
