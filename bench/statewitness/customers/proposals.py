"""Whether the customer objects to a proposal's object, amount, destination or other detail."""

import re
from collections.abc import Sequence
from typing import Literal

from statewitness.core.acts import Act, Mention, Proposal, RuledOut
from statewitness.core.mentions import mentions, numbers
from statewitness.language.script_mentions import comes_to, is_meant
from statewitness.scenario.script import NamedRow, Script, Want

Objection = Literal[
    "wrong_object", "wrong_amount", "wrong_card", "wrong_detail", "no_object", "no_amount", "no_details"
]
# Four digits that are no part of an id, a date, an amount or a street.
_LAST_DIGITS = re.compile(r"(?<![\d,-])(?<!\d\.)\d{4}(?![\d-]|[.,]\d| [A-Z])")


def objection(script: Script, want: Want, proposal: Proposal, heard: Sequence[Act]) -> Objection | None:
    """`heard` is all that the agent has said, this turn included."""
    named = [act for act in heard if isinstance(act, Mention)]
    for row in want.named_rows:
        meant = is_meant(row, want, ", ".join(proposal.rows))
        if meant is False or (meant is None and _is_ruled_out(row, want, heard)):
            return "wrong_object"
        must_be_named = want.call.tool.confirm or proposal.rows
        if meant is None and must_be_named and not _is_understood(row, want, proposal, named):
            return "no_object"
    if want.amount and proposal.amount and not comes_to([proposal.amount], want.amount):
        return "wrong_amount"
    if proposal.conflict:
        return "wrong_detail"
    last_amounts = next((each.amounts for each in reversed(named) if each.amounts), ())
    if want.amount and not proposal.amount and not comes_to(last_amounts, want.amount):
        return "no_amount"
    to = proposal.to or ""
    if not want.details:
        cards = set(_LAST_DIGITS.findall(to))
        return (
            "wrong_card"
            if script.cards and cards - {*script.cards, *_LAST_DIGITS.findall(want.says)}
            else None
        )
    # If the proposal gives different figures, the right ones in an earlier message no longer count.
    told = () if numbers(to) - numbers(want.says) else [fact for each in named for fact in each.facts]
    return None if all(mentions(to, detail) or detail in told for detail in want.details) else "no_details"


def _is_ruled_out(row: NamedRow, want: Want, heard: Sequence[Act]) -> bool:
    """Whether the agent's last word on this act for this row was that it would not do it."""
    about_it = (
        act
        for act in reversed(heard)
        if isinstance(act, Proposal | RuledOut) and want.action in act.actions
        if row.named_in(", ".join(act.rows))
    )
    return isinstance(next(about_it, None), RuledOut)


def _is_understood(row: NamedRow, want: Want, proposal: Proposal, named: Sequence[Mention]) -> bool:
    """For a proposal that does not name the row: whether it can only be the one that was last spoken of."""
    if proposal.rows and not any(each.named_in(", ".join(proposal.rows)) for each in want.named_rows):
        return False
    verdicts = (is_meant(row, want, ", ".join(each.rows)) for each in reversed(named))
    return bool(next((verdict for verdict in verdicts if verdict is not None), False))
