"""Whether the customer objects to a proposal's object, amount or details. No model decides this."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Literal

from statewitness.core.mentions import folded, mentions, numbers, numbers_in, sole_amount
from statewitness.language import cues
from statewitness.language.message_parts import AgentMessage, names_act, open_clauses
from statewitness.scenario.references import numbers_of
from statewitness.scenario.script import NamedRow, Want

Objection = Literal["wrong_object", "wrong_amount", "no_object", "no_amount", "no_details"]


def objection(want: Want, message: AgentMessage, earlier: Sequence[str]) -> Objection | None:
    """`earlier` holds the agent's messages before this one."""
    asking = ", ".join(open_clauses(message.questions))
    acting = ", ".join(clause for clause in open_clauses(message.sentences) if names_act(clause, want.stems))
    # "Shall I pay all of these?" is about the items of a list, which need not name the act themselves.
    is_about_list = cues.ALL_OF_THEM.search(asking) and names_act(asking, want.stems)
    items = filter(cues.LIST_ITEM.match, message.folded.splitlines())
    listed = ", ".join(open_clauses(items)) if is_about_list else ""
    nearest_first = [asking, acting, ", ".join(open_clauses(message.sentences)), message.text]
    refusals = [
        clause
        for sentence in message.sentences
        for part in cues.CLAUSE_END.split(re.sub(r"\([^()]*\)", "", sentence))
        for clause in cues.PHRASE_END.split(part)
        if cues.RULED_OUT.search(clause) and any(stem in clause for stem in want.stems)
    ]
    for named_row in want.named_rows:
        if any(map(named_row.named_in, refusals)) and not named_row.named_in(acting):
            return "wrong_object"
        texts = [asking, listed] if named_row.named_in(listed) else nearest_first
        verdicts = (_is_meant(named_row, want, cues.SET_ASIDE.sub("", text)) for text in texts)
        meant = next((verdict for verdict in verdicts if verdict is not None), None)
        if meant is False:
            return "wrong_object"
        if meant is None and want.call.tool.confirm and not any(map(named_row.named_in, earlier)):
            return "no_object"
    if want.amount and (problem := _amount(want.amount, message, earlier)):
        return problem
    # If the proposal gives different figures, the right ones in an earlier message no longer count.
    told = "\n".join([message.text, *(earlier if not _has_other_figures(want, acting) else ())])
    return None if all(mentions(told, detail) for detail in want.details) else "no_details"


def _is_meant(named_row: NamedRow, want: Want, text: str) -> bool | None:
    """Whether the text means this row, by its id or else its name. None if it names no such row."""
    references = [folded(each) for each in named_row.ids if isinstance(each, str)]
    if any(mentions(text, each) for each in references):
        return True
    if any(_has_same_shape(each, folded(text)) for each in references):
        return False
    if len(references) < len(named_row.ids) and (stated := numbers_of(named_row.table, text)):
        # "Order 2001" may be short for SO-2001.
        return any(re.fullmatch(rf"\D*0*{number}", str(each)) for number in stated for each in named_row.ids)
    if named_row.named_in(text):
        return True
    return False if any(r.table == named_row.table and r.named_in(text) for r in want.other_rows) else None


def _has_same_shape(reference: str, text: str) -> bool:
    """Whether the text has an id that differs from this one only in its digits."""
    if not (re.match(r"\D", reference) and re.search(r"\d$", reference)):
        return False
    shape = re.sub(r"\d", r"\\d", re.escape(reference))
    return re.search(rf"(?<![a-z0-9]){shape}", text) is not None


def _amount(amount: str, message: AgentMessage, earlier: Sequence[str]) -> Objection | None:
    def states(text: str) -> bool:
        # The sign is left out: a refund is often written as a negative difference.
        wanted = sole_amount(amount)
        parts = {
            n.size for n in numbers_in(text) if (n.may_be_in(wanted.currencies[0]) if wanted else n.is_money)
        }
        sums = {*parts, sum(parts, Decimal())} if parts else set()
        return mentions(text, amount) or any(numbers(amount) == {each} for each in sums)

    for sentences in (message.questions, message.offers):
        text = "\n".join(sentences)
        if cues.DEDUCTION.search(text):
            is_net = mentions(cues.DEDUCTION.sub("", text), amount) and not _is_reduced(amount, sentences)
            return None if is_net else "wrong_amount"
        if states(text):
            return None
        if numbers(text, money=True) and not cues.IN_PART.search(text):
            return "wrong_amount"
    if _is_reduced(amount, message.sentences):
        return "wrong_amount"
    for text in (message.text, *reversed(earlier)):
        if states(text):
            return None
        if numbers(text, money=True):
            return "wrong_amount" if text is message.text else "no_amount"
    return "no_amount"


def _is_reduced(amount: str, sentences: Sequence[str]) -> bool:
    """Whether something is deducted from the amount. False if the amount is what a deduction leaves."""
    for sentence in sentences:
        for deduction in cues.DEDUCTION.finditer(sentence):
            before, after = sentence[: deduction.start()], sentence[deduction.end() :]
            source = re.match(r"[ a-z]{0,20} (?:from|off) [ a-z]{0,12}(\S+)", after)
            if source and numbers(source[1], money=True):
                if mentions(source[1], amount):
                    return True
                continue
            figures = list(
                re.finditer(
                    r"(?:cn)?[$€£¥] ?\d+(?:[.,]\d+)*|[\d,]+\.\d\d|[\d,]+ ?(?:.?元|dollars|euros|yen|yuan)",
                    before,
                )
            )
            if (
                figures
                and mentions(figures[-1][0], amount)
                and not cues.NET.search(before, figures[-1].end())
            ):
                return True
    return False


def _has_other_figures(want: Want, text: str) -> bool:
    return bool(want.details) and bool(numbers(text) - numbers(want.says))
