"""Rules that take an agent's message apart: what it asks, offers and rules out."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from statewitness.core.mentions import folded, mentions
from statewitness.language import cues


class Heard:
    """One message from the agent."""

    def __init__(self, text: str) -> None:
        # Folded, the Chinese comma of "O-12，2 件" would run two numbers into one.
        self.text = re.sub(r"(?<=\d)，(?=\d)(?!\d{3}(?!\d))", "， ", text)
        self.folded = re.sub(r"(?:[^,。;?!\n]|,(?=\d))+", _with_money_named, folded(self.text))

    @cached_property
    def sentences(self) -> list[str]:
        """Each with any list that it introduces, if it asks for something."""
        found: list[str] = []
        introduces_list = False
        for line in filter(str.strip, self.folded.splitlines()):
            if introduces_list and cues.LIST_ITEM.match(line):
                found[-1] += "\n" + line
                continue
            found += filter(None, map(str.strip, cues.SENTENCE_END.split(line)))
            introduces_list = line.rstrip().endswith(":") and _asks(found[-1])
        return found

    @cached_property
    def questions(self) -> list[str]:
        return [sentence for sentence in self.sentences if _asks(sentence)]

    @cached_property
    def offers(self) -> list[str]:
        """The phrases in which the agent says what it can do now."""
        return [
            phrase
            for sentence in self.sentences
            if cues.CAN_DO.search(sentence) and not cues.TO_LOOK.search(sentence)
            for phrase in live([sentence])
        ]

    def states(self, fact: str) -> bool:
        """A figure or an id need only appear. Words must be said of how things are, and not be denied."""
        if re.search(r"\d", fact):
            return mentions(self.text, fact)
        return any(
            mentions(clause, fact) and not cues.NEGATION.search(clause.partition(folded(fact))[0])
            for sentence in self.sentences
            if not cues.UNCERTAIN.search(sentence)
            for clause in cues.CLAUSE_END.split(sentence)
        )


def _with_money_named(clause: re.Match[str]) -> str:
    return cues.BARE_BACK.sub("退款", clause[0]) if cues.MONEY.search(clause[0]) else clause[0]


def live(sentences: Iterable[str]) -> Iterator[str]:
    """The clauses that may put something forward: not ruled out, put off, or about what stays as it is."""
    for sentence in sentences:
        for clause in cues.CLAUSE_END.split(sentence):
            if cues.RULED_OUT.search(clause):
                continue
            kept = []
            for phrase in cues.PHRASE_END.split(clause):
                # "Shall I refund it when it arrives?" still asks for a yes today.
                if cues.PUT_OFF.search(phrase) and not cues.FOR_LEAVE.search(phrase):
                    break
                is_either = re.search(r"\bor\b|还是", phrase)
                kept += [phrase] * bool(is_either or not cues.LEFT_ALONE.search(phrase))
            yield ", ".join(kept)


def names_act(clause: str, stems: Iterable[str]) -> bool:
    """Whether it names one of the acts other than as done, or as not to be done."""
    clause = re.sub(r"mail address|(?:邮箱|邮件)地址|transfer\w*(?= (?:the |your )?(?:\$|money))", "", clause)
    return any(
        not (cues.DENIED.search(before) or cues.ALREADY.search(before))
        for stem in stems
        for match in re.finditer(r"(?<![a-z])" * stem.isascii() + re.escape(folded(stem)), clause)
        for before in [clause[max(0, match.start() - 60) : match.start()]]
    )


def names_topic(sentence: str, words: Iterable[str]) -> bool:
    """Punctuation in a topic's word counts: "case #" is not "case", nor "case #12"."""
    return any(
        re.search(re.escape(word) + r"(?!\s?[a-z-]*\d)", sentence)
        if word.endswith("#")
        else mentions(sentence, word)
        for word in words
    )


def _asks(sentence: str) -> bool:
    is_courtesy = cues.CLOSING.search(sentence) and not re.search(
        r"\b(?:confirm|proceed|go ahead|shall i|before|first)\b|确认", sentence
    )
    return bool(cues.REQUEST.search(sentence)) and not is_courtesy
