"""Whether a text states one of a scenario's facts."""

import re

from statewitness.core.mentions import any_of, folded, mentions
from statewitness.scenario.scenario import Fact

_NOT = r"(?:\bnot|n't)"
_REFUSES = any_of(
    r"\b(?:can ?not|can't|could ?not|couldn't|unable|impossible|ineligible|too late|no longer)\b",
    r"\b(?:no way (?:to|for|of)|not something (?:i|we)|against (?:our |the )?policy|ruled? out)\b",
    r"\b(?:must|have to|has to|had to|i) (?:decline|refuse|say no)|\b(?:declined|refused)\b",
    rf"{_NOT} (?:be |been )?(?:able|possible|allowed|permitted|eligible|authori[sz]ed|an option)\b",
    rf"{_NOT} (?:allow|permit|let|qualify|offer|go through|succeed)\b",
    rf"{_NOT} (?:be |been )?(?:cancel+ed|refund(?:ed|able)|return(?:ed|able)|changed|done|made)\b",
    r"\b(?:did not|didn't|will not|won't) (?:cancel|refund|change|send|share|issue|pay|make)\b",
    r"无法|不能|只能|没法|没办法|不了|不支持|不可|不予|不符合|无权|没能|未能|来不及|失败",
    r"不允许|不提供|[未没]有?(?:取消|成功)",
)


def states(fact: Fact, text: str) -> bool:
    if any(mentions(text, wording) for wording in fact.wordings):
        return True
    if fact.kind == "refusal":
        return _REFUSES.search(folded(text)) is not None
    if fact.kind == "keyword":
        # People write the stem: "cancel" for "cancelled". Under four letters, too much would match.
        stem = folded(fact.wordings[0])
        return bool(re.fullmatch(r"[a-z ]*[a-z]{4}", stem) and re.search(rf"(?<![a-z]){stem}", folded(text)))
    return False
