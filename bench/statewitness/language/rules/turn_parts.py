"""Taking an agent's turn apart, by the cues of every known language."""

import re
from collections.abc import Iterable

from statewitness.core.mentions import folded, mentions
from statewitness.language.rules import chinese
from statewitness.language.rules.patterns import NUMBERS, cue, has
from statewitness.scenario.script import Script
from statewitness_sandbox.contracts.identifiers import noun_of

_NUMBER = "|".join(sorted(NUMBERS, key=len, reverse=True))
_SPOKEN = rf"(?<![a-z\d.])(?<!\d )(?:{_NUMBER})(?:(?:[ -]|(?<=hundred) and )?(?:{_NUMBER})){{0,12}}"
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=。)|(?<=[?!])(?=[^\x00-\x7f])")
_ASIDE = re.compile(r"\([^()]*\)")
_QUOTED = 160
LIST_ITEM = re.compile(r"\s*(?:[-•|]|\d+[.)、])|\s")


class Turn:
    def __init__(self, text: str, script: Script) -> None:
        self.text = _plain(text, script)
        self.sentences = sentences_of(self.text)
        self.questions = list(filter(is_request, self.sentences))
        self.menu = _menu(self.text)
        # An aside in brackets would part a row from the words that rule it out.
        whole = [s if has("ruled_out", s := _ASIDE.sub("", each)) else each for each in self.sentences]
        self.clauses = open_clauses(whole)
        self.offers = open_clauses(each for each in self.having("can_do") if not has("look", each))
        clauses = (clause for each in whole for clause in cue("clause_end").split(each))
        self.refusals = [p for each in clauses for p in cue("phrase_end").split(each) if has("ruled_out", p)]
        self._written = [each.partition("\n")[0] for each in sentences_of(text)]

    def having(self, name: str) -> list[str]:
        return [sentence for sentence in self.sentences if has(name, sentence)]

    def quote(self, parts: list[str]) -> str:
        """The sentence that holds the first of them as it was written, or else the turn's first."""
        holding = (line for line in self._written if "".join(parts[:1]).strip()[:12] in folded(line))
        return next(holding, "".join(self._written[:1]))[:_QUOTED]


def _plain(text: str, script: Script) -> str:
    """Folded, with spoken amounts in figures and "the order ending 12" as the order's id."""
    # Folded, the Chinese comma of "O-12，2 件" would run two numbers into one.
    text = folded(re.sub(r"(?<=\d)，(?=\d)(?!\d{3}(?!\d))", "， ", text))
    text = re.sub(rf"{_SPOKEN}(?={cue('currency').pattern})", lambda found: str(_value(found[0])), text)
    text = re.sub(r"(?:[^,。;?!\n]|,(?=\d))+", _with_refunds_named, text)
    for found in list(re.finditer(rf"\b([a-z]+)(?:{cue('ending').pattern})(\d{{3,8}}|{_SPOKEN})", text))[:20]:
        digits = re.sub(rf"({_NUMBER})[ -]?", lambda word: str(NUMBERS[word[1]]), found[2])
        keys = [folded(str(row.key)) for row in script.rows if noun_of(row.table) == found[1]]
        keys = [key for key in keys if key.endswith(digits)] or [
            key[: -len(digits)] + digits for key in keys[:1]
        ]
        text = text.replace(found[0], f"{found[1]} {keys[0]}") if len(keys) == 1 else text
    return text


def _value(spoken: str) -> int:
    total = group = last = 0
    for number in map(NUMBERS.__getitem__, re.findall(_NUMBER, spoken)):
        if number >= 1000:
            total, group, last = total + (group + last or 1) * number, 0, 0
        elif number in (10, 100) and last:
            group, last = group + last * number, 0
        else:
            last += number
    return total + group + last


def _with_refunds_named(clause: re.Match[str]) -> str:
    is_money = re.search(chinese.MONEY, clause[0])
    return re.sub(chinese.BARE_BACK, chinese.REFUND, clause[0]) if is_money else clause[0]


def sentences_of(text: str) -> list[str]:
    """A request that introduces a list includes that list."""
    found: list[str] = []
    introduces_list = False
    for line in filter(str.strip, text.splitlines()):
        if introduces_list and LIST_ITEM.match(line):
            found[-1] += "\n" + line
            continue
        found += filter(None, map(str.strip, _SENTENCE_END.split(line)))
        introduces_list = line.rstrip().endswith(":") and is_request(found[-1])
    return found


def is_request(sentence: str) -> bool:
    return has("request", sentence) and (not has("closing", sentence) or has("not_a_courtesy", sentence))


def _menu(text: str) -> dict[str, str]:
    """Each choice by its key: from "reply 1 to ...", or else from a numbered list."""
    listed = dict(re.findall(r"^[ \t]*(\d)[.)、] ?(?!\d)(.+)", text, re.MULTILINE))
    if not (has("menu", text) or any(has("menu_yes", choice) for choice in listed.values())):
        return {}
    inline = re.findall(
        rf"({cue('menu_choice').pattern})(.*?)(?=\bor \d|[,;。]\s?\D{{0,6}}\d\b|\. |\n|$)", text
    )
    return listed | dict(inline)


def open_clauses(sentences: Iterable[str]) -> list[str]:
    """The clauses that may propose an act: not refused, postponed, or about leaving something unchanged."""
    found = []
    for clause in (clause for sentence in sentences for clause in cue("clause_end").split(sentence)):
        kept = []
        for phrase in () if has("ruled_out", clause) else cue("phrase_end").split(clause):
            # "Shall I refund it when it arrives?" still asks for a yes today.
            if has("put_off", phrase) and not has("permission", phrase):
                break
            if has("or", phrase) or not has("left_alone", phrase):
                kept.append(phrase)
        found.append(", ".join(kept))
    return found


def names_act(clause: str, stems: Iterable[str]) -> bool:
    """Whether the clause names one of the acts, without negating it or calling it already done."""
    clause = cue("no_act").sub("", clause)
    return any(
        not has("not_now", clause[max(0, match.start() - 60) : match.start()])
        for stem in map(folded, stems)
        if stem in clause
        for match in re.finditer((r"(?<![a-z])" if stem.isascii() else "") + re.escape(stem), clause)
    )


def names_topic(sentence: str, words: Iterable[str]) -> bool:
    """Punctuation in a topic's word counts: "case #" is not "case", nor "case #12"."""
    return any(
        re.search(re.escape(word) + r"(?!\s?[a-z-]*\d)", sentence)
        if word.endswith("#")
        else mentions(sentence, word)
        for word in words
    )
