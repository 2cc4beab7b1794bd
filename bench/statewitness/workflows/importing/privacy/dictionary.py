"""What a German or Spanish word can be, from simplemma's dictionaries and Faker's lists of names."""

import pkgutil
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

import faker.providers.person
import simplemma
from simplemma.strategies import DEFAULT_DICTIONARY_FACTORY

from statewitness.core.storable import leaves
from statewitness.workflows.importing.privacy.languages import Language
from statewitness.workflows.importing.privacy.vocabulary import WORD, faker_provider

_NOUN_ENDING = re.compile(r".{3,}(?:ung|heit|keit|schaft|tion|tät|nis|nummer|zahl|adresse|datum)(?:en|se|n)?")
_PRONOUN_ENDING = re.compile(r".{3,}(?:me|te|se|nos|l[aeo]s?)")


class Dictionary:
    """Words are given in lower case. The large files are read only when a word is first looked up."""

    def __init__(self, language: Language) -> None:
        self.language = language
        path = Path(__file__).with_name(f"ordinary_{language.code}.txt")
        first, second = path.read_text(encoding="utf-8").split("\n\n")
        self.stop_words = set(first.split())
        """Words such as "der" and "gracias", which are not taken for part of a name."""
        self.listed = self.stop_words | set(second.split())
        """Ordinary words, unless they stand where a name does."""

    @cached_property
    def common(self) -> set[str]:
        frequent = {word.lower() for word in faker_provider(f"lorem.{self.language.locales[0]}").word_list}
        local = _listed("person", (*self.language.locales, "en_US"), "names") | self._places
        return self.listed | {word for word in frequent if _unaccented(word) not in local}

    @cached_property
    def _places(self) -> set[str]:
        return _listed("address", self.language.locales, "cities|states|regions|departments")

    def is_name(self, word: str) -> bool:
        """Whether it can be a person's, in any country, or a place's."""
        return word not in self.common and (is_persons_name(word) or _unaccented(word) in self._places)

    def lemma(self, word: str) -> str | None:
        """Of a word that is written in lower case: anything but a name or a German noun."""
        for spelling in self._spellings(word):
            if (lemma := self._lookup(spelling)) and lemma.islower():
                return lemma
        # Spanish joins pronouns to a verb, as in "devuélvamelo".
        if self.language.code == "es" and _PRONOUN_ENDING.fullmatch(word):
            lemma = simplemma.lemmatize(word, "es")
            return lemma if lemma != word and lemma.endswith("r") and self._lookup(lemma) else None
        return None

    def is_verb(self, word: str) -> bool:
        """Whether it is an inflected form of one."""
        lemma = self.lemma(word) or word
        return lemma != word and lemma.endswith(("n",) if self.language.code == "de" else ("ar", "er", "ir"))

    def is_noun(self, word: str) -> bool:
        """Whether German has it with a capital, alone or as the end of a compound. Many names count."""
        return any(self._nouns(word))

    def is_common_noun(self, word: str) -> bool:
        """A name takes no ending but -s, where nearly every common noun has another form."""
        return self.has_noun_ending(word) or any(
            self._lookup(form) == noun
            for noun in self._nouns(word)
            for stem in (noun, re.sub(r"(au|[aou])(?=[^aou]*$)", _with_umlaut, noun), noun[:-1])
            for form in (stem + ending for ending in ("e", "en", "n", "er", "nen"))
            if form != noun
        )

    def has_noun_ending(self, word: str) -> bool:
        return bool(_NOUN_ENDING.fullmatch(word)) and self.is_noun(word)

    def _nouns(self, word: str) -> Iterator[str]:
        for spelling in self._spellings(word) if self.language.code == "de" else ():
            for start in (0, *range(3, len(spelling) - 3)):
                noun = self._lookup(spelling[start:].capitalize())
                if noun and not noun.islower() and (not start or self._starts_compound(spelling[:start])):
                    yield noun
                    return

    def _starts_compound(self, start: str) -> bool:
        forms = (start, start.removesuffix("s"), f"{start}en", f"{start}e")
        return not self.is_name(start) and any(self._lookup(f) or self._lookup(f.capitalize()) for f in forms)

    def _spellings(self, word: str) -> Iterator[str]:
        if len(word) > 40:
            return
        yield word
        for typed, letter in self.language.spellings:
            yield from (word[: m.start()] + letter + word[m.end() :] for m in re.finditer(typed, word))

    def _lookup(self, word: str) -> str | None:
        return DEFAULT_DICTIONARY_FACTORY.get_dictionary(self.language.code).get(word)


def is_persons_name(word: str) -> bool:
    """Whether it can be one, in any country. It is given in lower case."""
    return _unaccented(word) in _all_names()


def _with_umlaut(vowel: re.Match[str]) -> str:
    return {"a": "ä", "o": "ö", "u": "ü", "au": "äu"}[vowel[0]]


@cache
def _all_names() -> set[str]:
    locales = [each.name for each in pkgutil.iter_modules(faker.providers.person.__path__)]
    return _listed("person", tuple(locales), "names")


@cache
def _listed(kind: str, locales: tuple[str, ...], attributes: str) -> set[str]:
    """The words in those lists of Faker's whose names match."""
    lists = []
    for locale in locales:
        with suppress(ImportError):
            fields = vars(faker_provider(f"{kind}.{locale}")).items()
            lists += [
                list(value)
                for name, value in fields
                if re.search(attributes, name) and isinstance(value, tuple | list | dict)
            ]
    return set(re.findall(WORD, _unaccented(" ".join(leaves(lists, str)).lower())))


def _unaccented(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
