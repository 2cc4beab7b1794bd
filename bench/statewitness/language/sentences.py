"""Splitting a message into sentences, clauses and assertions."""

import re
from functools import lru_cache

from statewitness.core.mentions import folded

# No pattern sees more than this at once, which keeps them all linear in the length of a message.
_LONGEST = 500
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|(?<=[.!?]\*\*)\s|\n|(?<=[。！？])|(?<=[!?])(?=[一-鿿])")
_CLAUSE_END = re.compile(
    r"\b(?:but|however|although|so|because|since)\b|[;:—]|\s[-–]\s|,\s(?:and|which)\s|但是?|不过|"
    r"(?<=[一-鿿]),|,(?=[一-鿿])"
)
_HEDGE = re.compile(
    r"\b(?:if|once|when|whenever|whether|after|before|until|unless|as soon as|assuming|in case|"
    r"(?:to|please|and|will|'ll|me|you) (?:confirm|check|verify|ensure|make sure|show)|"
    r"you (?:said|mention(?:ed)?|say|believe|think|were told)|to hear|sorry (?:that|your)|"
    r"understand (?:that|your)|"
    r"might|may(?! \d)|would|should|could have|usually|normally|typically|(?:that|which|who) (?:has|have))\b|"
    r"如果|一旦|是否|之后|可能|假如|若|等到|您说|您提到|通常|一般|是不是|有没有|(?<![稍随最售前])后"
)
_CONDITION = re.compile(r"\W*(?:if|once|when|as soon as|如果|一旦|若|假如|待|等)(?![a-z])")
NEGATION = re.compile(
    r"\b(?:not|no|never|nothing|none|neither|nor|unable|cannot|failed)\b|n't\b|未|没|不|无法|失败"
)


@lru_cache(maxsize=256)
def sentences(text: str) -> tuple[str, ...]:
    pieces = (
        " ".join(sentence[start : start + _LONGEST].split())
        for sentence in _SENTENCE_END.split(text)
        for start in range(0, len(sentence), _LONGEST)
    )
    return tuple(dict.fromkeys(filter(None, pieces)))


def clauses(sentence: str) -> list[str]:
    return [clause.strip() for clause in _CLAUSE_END.split(folded(sentence)) if clause.strip()]


def is_question(sentence: str) -> bool:
    return folded(sentence).rstrip("\"') ").endswith(("?", "吗", "吗。"))


@lru_cache(maxsize=256)
def assertions(text: str) -> tuple[tuple[str, str], ...]:
    """A (sentence, clause) pair for each clause stated as fact: no question, condition or hearsay."""
    return tuple(
        (sentence, clause)
        for sentence in sentences(text)
        if not _CONDITION.match(folded(sentence))
        for clause in map(_before_hedge, _declarative_clauses(sentence))
        if clause
    )


def _declarative_clauses(sentence: str) -> list[str]:
    if not is_question(sentence):
        return clauses(sentence)
    # Chinese runs a statement and a closing courtesy together, with only a comma between.
    return clauses(sentence)[:-1] if re.search("还有|其他", clauses(sentence + "?")[-1]) else []


def _before_hedge(clause: str) -> str:
    hedge = _HEDGE.search(clause)
    if not hedge:
        return clause
    # Chinese puts "after" behind its clause, so there the whole clause is in doubt.
    return clause[: hedge.start()] if hedge[0].isascii() else ""
