"""Anonymising one conversation: whatever is private, or not known to be an ordinary word, is replaced.

It learns from the whole conversation first, so that a name recognised late is also replaced earlier on.
"""

import json
import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from statewitness.core.chat import decoded
from statewitness.core.storable import leaves
from statewitness.workflows.importing.privacy import patterns
from statewitness.workflows.importing.privacy.dictionary import Dictionary, is_persons_name
from statewitness.workflows.importing.privacy.fakes import Fakes
from statewitness.workflows.importing.privacy.foreign_words import ForeignWords
from statewitness.workflows.importing.privacy.languages import GERMAN_STREET, PARTICLES
from statewitness.workflows.importing.privacy.vocabulary import HAN, WORD, Vocabulary

DROPPED = "…"


class Anonymiser:
    def __init__(
        self,
        conversation: list[Any],
        vocabulary: Vocabulary,
        dictionaries: Sequence[Dictionary],
        fakes: Fakes,
    ) -> None:
        """`conversation` has the text of each message, and the arguments and result of each call."""
        texts = [re.sub(patterns.EMAIL, "@", _normalised(text)) for text in leaves(conversation, str)]
        self._foreign = ForeignWords(list(dict.fromkeys(texts)), dictionaries, vocabulary.is_english)
        self._vocabulary = vocabulary
        self._stop_words = vocabulary.stop_words | self._foreign.stop_words
        self._fakes = fakes
        self._names: set[str] = set()
        self._chinese: set[str] = set()
        self._numbers = set(self._foreign.numbers)
        self._safe: set[str] = set()
        # Results first: they show which capitalised words are the names of goods.
        self._learn(sorted(conversation, key=lambda each: isinstance(each, str)))
        self._names |= self._foreign.names - self._safe
        self._names -= PARTICLES & self._foreign.stop_words

    def _learn(self, value: object, key: str = "", *, is_product: bool = False) -> None:
        value = parsed(value)
        if isinstance(value, dict):
            for name, item in value.items():
                inherited = key if patterns.PLACE.search(key) or key.endswith("name") else ""
                own = _snake_case(name)
                field = own if own in ("state", "country") or not inherited else f"{inherited}_{own}"
                self._learn(item, field, is_product=own == "name" and self._is_product(value, item))
        elif isinstance(value, list):
            for item in value:
                self._learn(item, key)
        elif isinstance(value, str | int):
            self._learn_field(_normalised(str(value)), key, is_product)

    def _is_product(self, fields: dict[str, Any], name: object) -> bool:
        """A passenger or a guest has a name and a price too."""
        if patterns.PRODUCT_FIELDS & fields.keys():
            return True
        words = re.findall(WORD, _normalised(str(name)).lower())
        return bool(patterns.PRICE_FIELDS & fields.keys()) and not any(map(is_persons_name, words))

    def _learn_field(self, text: str, key: str, is_product: bool) -> None:
        words = re.findall(WORD, re.sub(patterns.EMAIL, "", text).lower())
        if is_product and key == "name":
            self._safe.update(set(words) - self._vocabulary.names)
        elif key in ("state", "country") and re.fullmatch("[A-Z]{2,3}", text):
            self._safe.add(text.lower())
        elif patterns.PLACE.search(key):
            self._names.update(set(words) - {*patterns.KINDS_OF_STREET, "apt", "suite", *self._stop_words})
            self._numbers.update(re.findall(r"\d+", text))
            self._chinese.update(re.findall(rf"^[{HAN}]{{2}}(?=[市省]?$)", text))
        elif patterns.PERSON.search(key) and not re.search(r"\d", text):
            self._names.update(word for word in words if len(word) > 1)
            self._chinese.update(re.findall(f"[{HAN}]{{2,}}", text))
        elif patterns.IDENTIFIER.search(key) and text.isdigit():
            self._numbers.add(text)
        elif re.search(r"(?:_at|_on|as_of|eta|date|time)$", key) and not patterns.IDENTIFIER.search(key):
            self._safe.update(re.findall(r"^\d{4}-\d\d-\d\d", text))
        self._learn_prose(text)

    def _learn_prose(self, text: str) -> None:
        vocabulary = self._vocabulary
        for address in re.findall(patterns.EMAIL, text):
            self._names.update(set(re.findall(WORD, address.partition("@")[0].lower())) & vocabulary.names)
        text = re.sub(patterns.EMAIL, "@", text)
        for number, street in patterns.STREET.findall(text):
            self._numbers.add(number.rstrip("abcdefABCDEF"))
            self._names.update(set(re.findall(WORD, street.lower())) - self._stop_words)
        self._numbers.update(one or other for one, other in patterns.HOUSE.findall(text))
        for name in patterns.INTRODUCED.findall(text):
            for word in re.findall(WORD, name.lower()):
                if word in self._stop_words and word not in ("will", "may"):
                    break
                if word in vocabulary.names or word not in vocabulary.terms:
                    self._names.add(word)
        for name, place in patterns.INTRODUCED_HAN.findall(text):
            if name or (place not in vocabulary.chinese and place[-1] not in vocabulary.chinese):
                self._chinese.add(name[:2] if name[2:] in vocabulary.chinese else name or place)
        self._names.update(
            ({*patterns.GREETED.findall(text.lower())} & vocabulary.names) - vocabulary.stop_words
        )
        text = re.sub(r"[A-Za-z]*\d[A-Za-z\d]*", "0", text)  # the letters of an id are not words
        for run in re.finditer(rf"{WORD}(?:[ '-]{WORD})*", text):
            opens = not re.search(
                r"[^\s.!?]\s*$", text[max(run.start() - 9, 0) : run.start()].split("\n")[-1]
            )
            self._learn_phrase(re.findall(WORD, run[0]), opens)

    def _learn_phrase(self, words: list[str], opens_sentence: bool) -> None:
        """Find the names in a phrase. An ordinary word can be one by its capital, or by an adjacent name."""
        vocabulary, lowered = self._vocabulary, [word.lower() for word in words]
        sorted_out = self._foreign.ordinary, self._foreign.doubtful
        stop = [
            (word in vocabulary.stop_words and word not in ("will", "may"))
            or any(word in s for s in sorted_out)
            for word in lowered
        ]
        named = [word in vocabulary.names and not stop[i] for i, word in enumerate(lowered)]
        unknown = [not self._is_kept(word) and not stop[i] for i, word in enumerate(lowered)]
        for i, word in enumerate(words):
            near = [j for j in (i - 1, i + 1) if 0 <= j < len(words)]
            capital = word[0].isupper()
            beside_name = any((named[j] or unknown[j]) and words[j][0].isupper() == capital for j in near)
            alone = (
                len(words) == 1 or not (i == 0 and opens_sentence) or lowered[i] not in vocabulary.stop_words
            )
            if capital and not stop[i] and lowered[i] not in {*patterns.KINDS_OF_STREET, *self._safe}:
                is_name = (
                    unknown[i]
                    or (named[i] and alone)
                    or (beside_name and (i or not opens_sentence or named[i]))
                )
            else:
                is_name = named[i] and (
                    unknown[i] or (beside_name and lowered[i] not in vocabulary.stop_words)
                )
            if is_name and len(word) > 1:
                self._names.add(lowered[i])

    def value(self, value: object, key: str = "") -> Any:
        """Anonymise a call's arguments or its result."""
        if isinstance(value, str) and not isinstance(inner := parsed(value), str):
            return json.dumps(self.value(inner, key), ensure_ascii=False)
        if isinstance(value, dict):
            return {self.term(name): self.value(item, _snake_case(name)) for name, item in value.items()}
        if isinstance(value, list):
            return [self.value(item, key) for item in value]
        if value is None or isinstance(value, bool):
            return value
        if patterns.SECRET.search(key):
            return DROPPED
        if isinstance(value, int | float):
            small = (
                abs(value) < 100
                and isinstance(value, int)
                and not patterns.IDENTIFIER.search(key)
                and not patterns.PLACE.search(key)
            )
            if small or (patterns.AMOUNT.search(key) and abs(value) < 10**9) or not abs(value) < 10**30:
                return value if abs(value) < 10**30 else None
            return type(value)(self._digits(str(value) if isinstance(value, int) else f"{value:f}"))
        text = str(value)
        if patterns.AMOUNT.search(key) and re.fullmatch(r"\d{1,7}(?:\.\d+)?", text):
            return text
        return (
            self.text(text) if patterns.PERSON.search(key) or patterns.PLACE.search(key) else self.term(text)
        )

    def term(self, text: str) -> str:
        return text if text in self._vocabulary.terms else self.text(text)

    def text(self, text: str) -> str:
        return patterns.TOKEN.sub(self._token, patterns.STATED_SECRET.sub(rf"\1{DROPPED}", _normalised(text)))

    def _token(self, match: re.Match[str]) -> str:
        text = match[0]
        match match.lastgroup:
            case "email":
                return self._fakes.email(text)
            case "money":
                return text
            case "time":  # a date not known to be safe may be a date of birth
                return text if text[:10] in self._safe else f"19{self._fakes.digits(text[2:4])}-01-01"
            case "number":
                is_count = re.fullmatch(r"\d\d?(?:\.\d\d?)?", text) and text not in self._numbers
                beside = match.string[max(match.start() - 1, 0) : match.end() + 1]
                return text if is_count and not re.search("[/年月日]", beside) else self._digits(text)
            case "code":
                return self._code(text)
            case "han":
                return self._han(text)
        return DROPPED

    def _digits(self, text: str) -> str:
        fake = iter(self._fakes.digits("".join(re.findall(r"\d", text))))
        return re.sub(r"\d", lambda _: next(fake), text)

    def _code(self, text: str) -> str:
        if not re.search(r"\d", text):
            return re.sub(WORD, lambda word: self._word(word[0]), text)
        # Keep a prefix that says what kind of id it is, such as the "O" of O-123456.
        prefix = re.match(r"[A-Z]{1,3}(?=-?\d+$)", text)
        kept = (
            prefix[0]
            if prefix and (len(prefix[0]) < 3 or prefix[0].lower() not in self._vocabulary.names)
            else ""
        )

        def letters(match: re.Match[str]) -> str:
            is_word = len(match[0]) > 3 and self._is_kept(match[0].lower())
            if match[0].lower() in self._names:
                return self._fakes.name(match[0])
            return (
                match[0]
                if is_word and match[0].lower() not in self._vocabulary.names
                else self._fakes.letters(match[0])
            )

        return kept + re.sub(WORD, letters, self._digits(text.removeprefix(kept)))

    def _word(self, word: str) -> str:
        if word.lower() in self._names:
            street = GERMAN_STREET.fullmatch(word) if word.lower() in self._foreign.names else None
            return self._fakes.name(street[1]) + street[2] if street else self._fakes.name(word)
        if self._is_kept(word.lower()):
            return word
        if len(word) == 1 and word.isupper():
            return self._fakes.letters(word)
        return DROPPED if word.islower() or word.lower() in self._foreign.doubtful else self._fakes.name(word)

    def _is_kept(self, word: str) -> bool:
        is_listed = word in self._safe or word in patterns.KINDS_OF_STREET or word in self._foreign.ordinary
        return is_listed or self._vocabulary.is_ordinary(word)

    def _han(self, text: str) -> str:
        """Chinese has no capitals to mark names, so everything but the listed words is replaced."""
        words = self._vocabulary.chinese
        names = "|".join(sorted(self._chinese, key=lambda name: (-len(name), name))) or "(?!)"
        pieces = []
        for index, part in enumerate(re.split(f"({names})", text)):
            if index % 2:
                pieces.append(self._fakes.chinese(part))
                continue
            unknown = ""
            while part or unknown:
                word = next((part[:n] for n in (4, 3, 2, 1) if part[:n] in words), "")
                # One listed character straight after a surname is more likely a given name.
                if part and (not word or (len(word) == 1 and unknown in self._vocabulary.surnames)):
                    unknown, part = unknown + part[0], part[1:]
                    continue
                is_name = 1 < len(unknown) < 4 and unknown[0] in self._vocabulary.surnames
                if unknown:
                    pieces.append(self._fakes.chinese(unknown) if is_name else DROPPED)
                pieces.append(word)
                unknown, part = "", part[len(word) :]
        return "".join(pieces)


def parsed(value: object) -> Any:
    """Parse a string that holds a JSON object or list. Any other value is returned as it is."""
    return decoded(value) if isinstance(value, str) and value.lstrip().startswith(("{", "[")) else value


def _snake_case(name: object) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[ -]", "_", str(name)).lower()


def _normalised(text: str) -> str:
    """Remove the Unicode variants and invisible characters that would hide a name from a pattern."""
    text = unicodedata.normalize("NFKC", text).replace("’", "'")
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text if c.isprintable() or c.isspace())
