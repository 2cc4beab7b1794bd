"""Splitting a message into sentences, clauses and assertions."""

import re
from functools import lru_cache

from statewitness.core.mentions import folded
from statewitness.language.rules.patterns import pattern

# No pattern sees more than this at once, which keeps them all linear in the length of a message.
_LONGEST = 500
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|(?<=[.!?]\*\*)\s|\n|(?<=[。！？])|(?<=[!?])(?=[一-鿿])")
_PHRASE_END = re.compile(r"[,.;:!?—。、]|\s[-–]\s")


@lru_cache(maxsize=256)
def sentences(text: str) -> tuple[str, ...]:
    pieces = (
        " ".join(sentence[start : start + _LONGEST].split())
        for sentence in _SENTENCE_END.split(text)
        for start in range(0, len(sentence), _LONGEST)
    )
    return tuple(dict.fromkeys(filter(None, pieces)))


def clauses(sentence: str) -> list[str]:
    return [clause.strip() for clause in pattern("clause_end").split(folded(sentence)) if clause.strip()]


def phrases(text: str) -> list[str]:
    """What stands between punctuation marks, less the courtesies."""
    parts = filter(None, map(str.strip, _PHRASE_END.split(folded(text))))
    return [part for part in parts if not pattern("courtesy").fullmatch(part)]


def is_question(sentence: str) -> bool:
    return folded(sentence).rstrip("\"') ").endswith(("?", "吗", "吗。"))


def assertions(sentence: str) -> list[str]:
    """The clauses that are stated as fact: no question, condition or hearsay."""
    found = clauses(sentence)
    if not found or pattern("condition").match(folded(sentence).lstrip("-•#( ")):
        return []
    if is_question(sentence):
        # A statement and a closing courtesy may run together, with only a comma between.
        found = found[:-1] if pattern("anything_else").search(found[-1]) else []
    return [kept for clause in found if (kept := pattern("hedge").sub("", clause).strip())]
