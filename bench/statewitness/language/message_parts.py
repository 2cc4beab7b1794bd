"""Rules that take an agent's message apart: what it asks, offers and rules out."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from statewitness.core.mentions import folded, mentions
from statewitness.language import cues


class AgentMessage:
    """One message from the agent."""

    def __init__(self, text: str) -> None:
        # Folded, the Chinese comma of "O-12，2 件" would run two numbers into one.
        self.text = re.sub(r"(?<=\d)，(?=\d)(?!\d{3}(?!\d))", "， ", text)
        self.folded = re.sub(r"(?:[^,。;?!\n]|,(?=\d))+", _name_refunds, folded(self.text))

    @cached_property
    def sentences(self) -> list[str]:
        """A request that introduces a list includes that list."""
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
            for phrase in open_clauses([sentence])
        ]

    def states(self, fact: str) -> bool:
        """A figure or an id need only appear. Other words must be stated as fact, and not negated."""
        if re.search(r"\d", fact):
            return mentions(self.text, fact)
        return any(
            mentions(clause, fact) and not cues.NEGATION.search(clause.partition(folded(fact))[0])
            for sentence in self.sentences
            if not cues.UNCERTAIN.search(sentence)
            for clause in cues.CLAUSE_END.split(sentence)
        )


def _name_refunds(clause: re.Match[str]) -> str:
    return cues.BARE_BACK.sub("退款", clause[0]) if cues.MONEY.search(clause[0]) else clause[0]


def open_clauses(sentences: Iterable[str]) -> Iterator[str]:
    """The clauses that may propose an act: not refused, postponed, or about leaving something unchanged."""
    for sentence in sentences:
        for clause in cues.CLAUSE_END.split(sentence):
            if cues.RULED_OUT.search(clause):
                continue
            kept = []
            for phrase in cues.PHRASE_END.split(clause):
                # "Shall I refund it when it arrives?" still asks for a yes today.
                if cues.PUT_OFF.search(phrase) and not cues.FOR_PERMISSION.search(phrase):
                    break
                if re.search(r"\bor\b|还是", phrase) or not cues.LEFT_ALONE.search(phrase):
                    kept.append(phrase)
            yield ", ".join(kept)


def names_act(clause: str, stems: Iterable[str]) -> bool:
    """Whether the clause names one of the acts, without negating it or calling it already done."""
    clause = re.sub(r"mail address|(?:邮箱|邮件)地址|transfer\w*(?= (?:the |your )?(?:\$|money))", "", clause)
    return any(
        not (cues.DENIED.search(before) or cues.ALREADY.search(before))
        for stem in stems
        for match in re.finditer((r"(?<![a-z])" if stem.isascii() else "") + re.escape(folded(stem)), clause)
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
