"""Which words are ordinary, and which are names."""

import json
import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

from statewitness.core.storable import leaves
from statewitness_sandbox.contracts.domain import DomainContract

HAN = r"\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
WORD = rf"[^\W\d_{HAN}]+"
_ENDINGS = ("s", "es", "ed", "d", "ing", "ly", "ies", "ied")


class Vocabulary:
    def __init__(self, domain: DomainContract) -> None:
        schemas = [tool.schema for tool in domain.tools.values()]
        columns = [column for table in domain.tables.values() for column in table.columns.values()]
        self.terms = {
            *(
                leaf
                for leaf in leaves(schemas, str, keys=True)
                if re.fullmatch(r"[A-Za-z][A-Za-z_0-9]*", leaf)
            ),
            *(term for column in columns for term in (column.name, *column.choices)),
            *(code for tool in domain.tools.values() for code in tool.errors),
            *domain.tables,
        }
        """The domain's own names of tools, arguments, columns and choices."""
        listed = Path(__file__).with_name("ordinary.txt").read_text(encoding="utf-8")
        self.stop_words = set(listed.split("\norder ")[0].split())
        """Words such as "the" and "please", which are not taken for part of a name."""
        prose = " ".join([domain.policy, json.dumps(schemas, ensure_ascii=False), *self.terms])
        lorem, people = faker_provider("lorem.en_US"), faker_provider("person.en_US")
        self.first_names, self.last_names = sorted(people.first_names), sorted(people.last_names)
        self.names = {name.lower() for name in (*self.first_names, *self.last_names)}
        self.surnames = set(faker_provider("person.zh_CN").last_names)
        common = [*lorem.word_list, *(word for words in lorem.parts_of_speech.values() for word in words)]
        self._english = {word.lower() for word in common} | set(re.findall(WORD, listed))
        self._words = self._english | set(re.findall(WORD, prose.lower()))
        self.chinese = {word for word in listed.split() if not word.isascii()}

    def is_ordinary(self, word: str) -> bool:
        """In English, or in the domain's policy and tools, whatever their language."""
        return self._is_among(self._words, word)

    def is_english(self, word: str) -> bool:
        return self._is_among(self._english, word)

    def _is_among(self, words: set[str], word: str) -> bool:
        return word in words or (
            word not in self.names and any(len(stem) > 2 and stem in words for stem in _stems(word))
        )


def _stems(word: str) -> Iterator[str]:
    for ending in (ending for ending in _ENDINGS if word.endswith(ending)):
        stem = word.removesuffix(ending)
        yield stem + "y" if ending.startswith("ie") else stem
        if ending in ("ed", "ing"):
            yield from (stem + "e", stem[:-1] if stem[-1:] == stem[-2:-1] else stem)


def faker_provider(name: str) -> Any:
    return import_module(f"faker.providers.{name}").Provider
