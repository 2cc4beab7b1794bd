"""Sorting the words of a German or Spanish conversation into ordinary ones and names.

A dictionary alone would leak, since many surnames are nouns, and German gives every noun a capital.
So a word that could be a name is kept only where the words before it show that it is none.
"""

import re
from collections.abc import Callable, Sequence
from itertools import dropwhile

from statewitness.workflows.importing.privacy.dictionary import Dictionary
from statewitness.workflows.importing.privacy.languages import PARTICLES
from statewitness.workflows.importing.privacy.vocabulary import WORD

_SPELT_ADDRESS = re.compile(rf"(?=\b({WORD}) (?:punkt|at|ät|punto|arroba|gui[oó]n) ({WORD}))", re.IGNORECASE)
_CAPITALISED = re.compile(" [A-ZÁÉÍÓÚ][a-záéíóúñ]")
_SENTENCE_START = re.compile(r"(?:\A|[.!?¿¡:\n…])[^\w,]*\Z")


class ForeignWords:
    """All its words are in lower case. One that is in none of its sets is left to the rules for English."""

    def __init__(
        self, texts: Sequence[str], dictionaries: Sequence[Dictionary], is_english: Callable[[str], bool]
    ) -> None:
        self._is_english = is_english
        self.stop_words: set[str] = set()
        self.ordinary: set[str] = set()
        self.doubtful: set[str] = set()
        """Probably ordinary, but nothing shows that it is no name."""
        self.names: set[str] = set()
        self.numbers: set[str] = set()
        likeliest = {text: _likeliest(dictionaries, text) for text in texts}
        used = [
            d for d in dictionaries if any(d in likeliest[t] and self._is_written_in(d, t) for t in texts)
        ]
        for dictionary in used:
            self.stop_words |= dictionary.stop_words
        for dictionary in used:
            for text in texts:
                if dictionary in _likeliest(used, text) and not self._is_english_text(text):
                    self._find_introduced(dictionary, text)
                    self._sort_words(dictionary, text)
        self.names = {name for name in self.names if len(name) > 1}
        self.ordinary = (self.ordinary | self.stop_words) - self.names
        self.doubtful -= self.ordinary | self.names

    def _is_english_text(self, text: str) -> bool:
        words = re.findall(WORD, text.lower())
        english = [word for word in words if self._is_english(word) and word not in self.stop_words]
        return 2 * len(english) > len(words)

    def _is_written_in(self, dictionary: Dictionary, text: str) -> bool:
        """The "de la" of a name in an English sentence is not enough, nor is a state's code."""
        words = [word.lower() for word in re.findall(WORD, text) if len(word) > 1 and text != word.upper()]
        foreign = [word for word in words if not self._is_english(word)]
        if not dictionary.listed.intersection(foreign):
            return False
        known = [
            word
            for word in foreign
            if word in dictionary.listed
            or (not dictionary.is_name(word) and (dictionary.lemma(word) or dictionary.is_noun(word)))
        ]
        is_short = len(words) < 4 and len(known) == len(words)
        return is_short or (len(known) > 1 and 2 * len(known) >= len(words) - len(foreign))

    def _find_introduced(self, dictionary: Dictionary, text: str) -> None:
        language = dictionary.language
        for pattern in language.addresses:
            for found in re.finditer(rf"(?<!\w)(?:{pattern})", text, re.IGNORECASE):
                words = re.findall(WORD, found["private"])
                # Before a German street's capital, a word without one is the sentence's.
                own = list(dropwhile(str.islower, words)) if language.code == "de" else words
                self.names |= {word.lower() for word in own or words} - self.stop_words
                self.numbers.update(re.findall(r"\d+", found["private"]))
        self.names |= {w.lower() for pair in _SPELT_ADDRESS.findall(text) for w in pair} - self.stop_words
        for cues, is_certain in ((language.titles, True), (language.introductions, False)):
            following = rf"(?<!\w)(?:{cues})(?={'' if is_certain else ',?'}\s+({WORD}(?:[ '-]{WORD}){{0,4}}))"
            for found in re.finditer(following, text, re.IGNORECASE):
                self._take_names(dictionary, re.findall(WORD, found[1]), is_certain)

    def _take_names(self, dictionary: Dictionary, words: list[str], is_certain: bool) -> None:
        for index, word in enumerate(words):
            lower = word.lower()
            if lower in PARTICLES and (index or is_certain):
                continue
            if lower in (dictionary.stop_words if is_certain or index else dictionary.listed):
                return
            # Someone who writes a name in lower case gives no sign of where it ends.
            is_sure = is_certain and (not index or (words[0].islower() and index < 3))
            if not (is_sure or word[0].isupper() or dictionary.is_name(lower) or not dictionary.lemma(lower)):
                return
            self.names.add(lower)

    def _sort_words(self, dictionary: Dictionary, text: str) -> None:
        name_end, had_capital = -2, False
        for found in re.finditer(rf"(?<!\w){WORD}(?!\w)", text):
            word, lower = found[0], found[0].lower()
            if lower in self.stop_words or len(word) < 2:
                continue
            before = text[max(found.start() - 60, 0) : found.start()]
            is_ordinary = self._is_ordinary(dictionary, word, before)
            is_known = bool(dictionary.lemma(lower)) or dictionary.is_common_noun(lower)
            follows_name = found.start() == name_end + 1 and text[name_end] in " -"
            is_capital, precedes_capital = word[0].isupper(), bool(_CAPITALISED.match(text, found.end()))
            if (
                follows_name
                and is_capital == had_capital
                and (is_capital or _may_be_surname(dictionary, lower))
            ):
                self.names.add(lower)
            elif self._is_english(lower) and lower not in dictionary.common:
                if is_ordinary and is_capital and not _opens(before):
                    self.ordinary.add(lower)
            elif is_ordinary or (lower in dictionary.listed and not precedes_capital):
                self.ordinary.add(lower)
            elif is_known and is_capital and dictionary.language.code == "es" and not _opens(before):
                self.names.add(lower)
            elif is_known and not dictionary.is_name(lower):
                self.doubtful.add(lower)
            is_unknown = not is_known and not self._is_english(lower) and is_capital
            # A word that is a name only by its place must not make the next one a name too.
            is_name = is_unknown or (dictionary.is_name(lower) and not is_ordinary)
            if is_name or (is_capital and lower in self.names):
                name_end, had_capital = found.end(), is_capital

    def _is_ordinary(self, dictionary: Dictionary, word: str, before: str) -> bool:
        language, lower = dictionary.language, word.lower()
        lemma = dictionary.lemma(lower)
        after_article = self._follows(dictionary, language.articles, before)
        after_other = self._follows(dictionary, language.other_determiners, before)
        if dictionary.is_name(lower):
            if language.code == "es":
                return bool(lemma) and word.islower() and (after_article or after_other)
            return after_other and dictionary.is_common_noun(lower) and not re.search(r"\d\W*$", before)
        if lemma and not word.istitle():
            return True
        if language.code == "es":
            is_plain = lower in dictionary.common or dictionary.is_verb(lower) or lower.endswith("mente")
            return _opens(before) and is_plain
        return (
            lower in dictionary.common
            or dictionary.has_noun_ending(lower)
            or (after_other and dictionary.is_noun(lower))
            or (after_article and dictionary.is_common_noun(lower))
            or bool(lemma and _opens(before) and (lemma != lower or not dictionary.is_noun(lower)))
        )

    def _follows(self, dictionary: Dictionary, determiners: str, before: str) -> bool:
        """German may have an adjective between them, or the first part of a compound."""
        between = r"(?:(?-i:[a-zäöüß]+e[mnrs]?) )?(?:\w+-)*" if dictionary.language.code == "de" else ""
        return bool(re.search(rf"(?<!\w)(?:{determiners}) {between}\Z", before, re.IGNORECASE))


def _likeliest(dictionaries: Sequence[Dictionary], text: str) -> list[Dictionary]:
    """The languages share short words, such as "es"."""
    words = re.findall(WORD, text.lower())
    counts = {each: sum(word in each.listed for word in words) for each in dictionaries}
    return [each for each in dictionaries if counts[each] == max(counts.values())]


def _may_be_surname(dictionary: Dictionary, word: str) -> bool:
    """Of a word in lower case, straight after a name."""
    return word not in dictionary.common and (dictionary.is_name(word) or not dictionary.is_verb(word))


def _opens(before: str) -> bool:
    return bool(_SENTENCE_START.search(before))
