"""The fact "it cannot be done, or was not", which has too many wordings for a scenario to list."""

from statewitness.mentions import any_of, folded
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


class Refusal(Fact):
    def stated_in(self, text: str) -> bool:
        return _REFUSES.search(folded(text)) is not None or super().stated_in(text)

    def __str__(self) -> str:
        return "that it cannot be done, or was not" + f", nor {super().__str__()}" * bool(self.wordings)
