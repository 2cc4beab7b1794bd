"""Whether a replayed call got what the recorded agent was shown."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from statewitness.agents.logs.turns import Called
from statewitness.agents.recordings import Recording
from statewitness.core.chat import decoded, result_text
from statewitness.core.history import ToolCall
from statewitness.core.mentions import mentions
from statewitness.core.storable import leaves

# Fields on which releases of τ disagree once a tool has been used. Only τ²-bench stores the new cabin,
# and some releases give every modified item the price and options of the last.
_TAU_VARIATIONS = {
    "update_reservation_flights": re.compile(r"\.cabin"),
    "modify_pending_order_items": re.compile(r"\.items\[\d+\]\.(price|options(\..+)?)"),
}


@dataclass(frozen=True)
class _Mismatch:
    path: str
    problem: str
    recorded: object = None
    """What only the recorded agent saw."""
    is_field: bool = False
    """One side merely lacks a field."""


class ResultComparer:
    """Compares one recording's calls, in order. The wording of errors and rounding are ignored."""

    def __init__(self, recording: Recording, solution_arguments: Sequence[object]) -> None:
        self._is_tau = recording.task is not None
        self._said, self._heard = recording.words_of("agent"), recording.words_of("customer")
        self._variations: list[re.Pattern[str]] = []
        everything = "\n".join(
            [self._said, self._heard, *(result_text(c.arguments) for c in recording.calls)]
        )
        ids = _identifiers(list(solution_arguments))
        self._has_other_ids = bool(ids) and not any(mentions(everything, each) for each in ids)

    def difference(self, recorded: Called, call: ToolCall) -> str | None:
        """The first difference in substance."""
        if recorded.error:
            return f"it succeeds here, but was refused with {_short(recorded.error)}" if call.ok else None
        if recorded.result is None:
            return self._unknown_id(call)
        if not call.ok:
            return f"it succeeded, but is refused here with {_short(call.result.get('message', call.error))}"
        if self._is_tau and call.tool in _TAU_VARIATIONS:
            self._variations.append(_TAU_VARIATIONS[call.tool])
        ours = decoded(call.result)
        for mismatch in _mismatches(decoded(recorded.result), ours, ""):
            is_harmless = mismatch.is_field or any(each.fullmatch(mismatch.path) for each in self._variations)
            if not is_harmless or self._is_quoted(mismatch, ours):
                return f"result{mismatch.path} {mismatch.problem}"
        return None

    def _unknown_id(self, call: ToolCall) -> str | None:
        """With no result to compare, another seed shows in a customer whose ids are all unknown here."""
        if self._has_other_ids and not call.ok and call.was_accepted and not call.strike:
            for value in _identifiers(call.arguments):
                if mentions(self._heard, value):
                    return f"the customer gave {_short(value)}, and none of the ids that this scenario has"
        return None

    def _is_quoted(self, mismatch: _Mismatch, ours: object) -> bool:
        """Whether the agent stated a figure that only the recording gave it, which would seem invented."""
        known = leaves(ours, str, int, float)
        in_cents = mismatch.path.endswith("_cents")
        return any(
            mentions(self._said, f"{leaf / 100:.2f}" if in_cents and isinstance(leaf, int) else str(leaf))
            for leaf in leaves(mismatch.recorded, str, int, float)
            if leaf not in known and len(str(leaf)) > 1 and _has_digit(str(leaf))
        )


def _mismatches(theirs: Any, ours: Any, path: str) -> Iterator[_Mismatch]:
    if isinstance(theirs, dict) and isinstance(ours, dict):
        yield from _field_mismatches(theirs, ours, path)
    elif isinstance(theirs, list) and isinstance(ours, list) and len(theirs) == len(ours):
        for index, (one, other) in enumerate(zip(theirs, ours, strict=True)):
            yield from _mismatches(one, other, f"{path}[{index}]")
    elif theirs != ours and not _is_rounding(theirs, ours):
        yield _Mismatch(path, f"was {_short(theirs)}, and is {_short(ours)} here", theirs)


def _field_mismatches(theirs: dict[str, Any], ours: dict[str, Any], path: str) -> Iterator[_Mismatch]:
    theirs, ours = ({k: v for k, v in each.items() if k != "as_of"} for each in (theirs, ours))
    if not theirs.keys() & ours.keys():
        # Nothing shows that they are the same thing, unless the fields have only been renamed.
        values = ([value for value in each.values() if value is not None] for each in (theirs, ours))
        if any(_mismatches(next(values), next(values), path)):
            yield _Mismatch(path, f"was {_short(theirs)}, and is {_short(ours)} here", theirs)
        return
    for key, value in (ours | theirs).items():
        if key in theirs and key in ours:
            yield from _mismatches(value, ours[key], f"{path}.{key}")
        else:
            # An object under an id is not a field, but a row that one of the databases lacks.
            is_row = isinstance(value, dict) and _has_digit(key)
            problem = "is missing here" if key in theirs else "is not in the recording"
            yield _Mismatch(f"{path}.{key}", problem, theirs.get(key), is_field=not is_row)


def _identifiers(arguments: object) -> list[str]:
    """Texts that look like an id or an e-mail address."""
    return [text for text in leaves(arguments, str) if " " not in text and ("@" in text or _has_digit(text))]


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _is_rounding(one: object, other: object) -> bool:
    return isinstance(one, float) and isinstance(other, int | float) and abs(one - other) < 1e-6


def _short(value: object) -> str:
    text = result_text(value)
    return repr(text if len(text) <= 100 else f"{text[:100]}…")
