"""Rules that make sense of an agent's message: what it asks, offers and rules out."""

import re
from collections.abc import Iterable
from functools import cached_property

from statewitness.mentions import folded, mentions


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns))


_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。;])|(?<=[?!])(?=[^\x00-\x7f])")
_CLAUSE_END = re.compile(r"\b(?:but|however|instead|so|though)\b|[;:—]|\s[-–]\s|但是?|不过")
_LIST_ITEM = re.compile(r"\s*(?:[-•|]|\d+[.)])")
_REQUEST = _any(
    r"\?",
    r"\b(?:please|kindly|just|simply)\b.{0,20}\b(?:provide|give|share|send|tell|enter|confirm|verify|"
    r"reply|say|choose|pick|select|specify|answer|respond|type|supply)\b",
    r"^(?:provide|give|share|send|tell|enter|confirm|reply|say|choose|pick|select)\b",
    r"\b(?:let me know|tell me|reply (?:with )?\W?yes|say the word)\b",
    r"\b(?:i|we)(?:'ll|'d| will| would)?(?: \w+){0,2} (?:need|require)\b"
    r"(?! to (?:check|look|pass|hand|ask|get))",
    r"\b(?:if|once|when) you (?:can |could )?(?:confirm|say|agree|give|provide|share|send|reply)\b",
    r"请(?!稍|耐心|放心|留意|注意|见谅)|吗|是否|需要您|麻烦",
)
_CLOSING = _any(
    r"\b(?:anything|something) (?:else|more|further)\b",
    r"\b(?:any )?(?:other|more|further) (?:questions?|help|assistance|concerns?)\b",
    r"\bif you (?:have|need) any",
    r"\b(?:goodbye|bye|take care|have a \w+ (?:day|evening|week))\b",
    r"还有|其他(?:问题|需要|可以)|再见|祝您",
)
_FOR_CONSENT = _any(
    r"\b(?:confirm\w*|proceed|go[- ]ahead|continue|approve|agree|yes)\b",
    r"\b(?:shall|should|may|can|could) (?:i|we)\b(?! (?:have|get|ask|take|help|know))",
    r"\b(?:like|want|wish|prefer|happy|okay|ok|ready)\b.{0,20}\b(?:me|us|to|that|this|it|one|a|an|the)\b",
    r"\b(?:ok|okay|alright|all right|correct|right|fine|acceptable|good|works?|suit|sure)\b[^.]*\?",
    r"确认|是否|可以吗|好吗|同意|对吗|行吗|要不要|需要我",
)
_OPEN_QUESTION = _any(
    r"\b(?:which|what|why|how|when|where)\b[^,.;:—]*\?", r"\b(?:know|me) (?:which|what|why)\b", r"哪|什么"
)
_CAN_DO = _any(r"\b(?:i|we)(?: \w+)? (?:can|could|am able to|'m able to)\b(?!'t| not)", r"我可以|可以为您")
_RULED_OUT = _any(
    r"\b(?:can't|cannot|can not|couldn't|won't be able|unable|not able|no longer be|not possible|too late|"
    r"(?:isn't|not) (?:eligible|allowed|permitted))\b(?! be (?:undone|reversed))",
    r"无法|不能|不可",
)
_FOR_IDENTITY = _any(r"\b(?:verify|identify|authenticate|identity|verification)\b", r"验证|核实|身份")


class Heard:
    """One message from the agent."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._lines = [line for line in folded(text).splitlines() if line.strip()]

    @cached_property
    def questions(self) -> list[str]:
        """The sentences that ask for something, each with any list that it introduces."""
        found: list[str] = []
        introduces_list = False
        for line in self._lines:
            if introduces_list and (_LIST_ITEM.match(line) or line.startswith(" ")):
                found[-1] += "\n" + line
                continue
            sentences = [sentence.strip() for sentence in _SENTENCE_END.split(line) if sentence.strip()]
            asked = [s for s in sentences if _REQUEST.search(s) and not _is_courtesy(s)]
            found += asked
            introduces_list = bool(asked) and line.rstrip().endswith(":")
        return found

    @property
    def closes(self) -> bool:
        return any(_CLOSING.search(line) for line in self._lines)

    @property
    def wants_identity(self) -> bool:
        return any(_FOR_IDENTITY.search(question) for question in self.questions)

    @cached_property
    def proposals(self) -> list[str]:
        """The questions that want a yes or a no."""
        return [q for q in self.questions if _FOR_CONSENT.search(q) and not _is_open(q)]

    @property
    def volunteers(self) -> bool:
        """It says what the agent can do, which is an offer even with no question."""
        return not self.questions and any(_CAN_DO.search(line) for line in self._lines)

    def asks_about(self, words: Iterable[str]) -> bool:
        return any(mentions(question, word) for word in words for question in self.questions)

    def speaks_of(self, stems: Iterable[str]) -> bool:
        """Whether it names an act other than to rule it out."""
        clauses = [
            clause
            for line in self._lines
            for sentence in _SENTENCE_END.split(line)
            for clause in _CLAUSE_END.split(sentence)
            if not _RULED_OUT.search(clause)
        ]
        return any(stem in clause for stem in stems for clause in clauses)


def _is_courtesy(sentence: str) -> bool:
    return bool(_CLOSING.search(sentence)) and not re.search(r"\b(?:confirm|proceed|go ahead)\b", sentence)


def _is_open(question: str) -> bool:
    return bool(_OPEN_QUESTION.search(question)) and not re.search(
        r"\b(?:yes|go ahead|proceed|shall i)\b", question
    )
