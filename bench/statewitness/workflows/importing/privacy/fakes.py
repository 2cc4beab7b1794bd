"""Fake names, digits and emails. Within one conversation, the same original always gets the same fake."""

import random
import string
from collections.abc import Callable

from statewitness.workflows.importing.privacy.vocabulary import Vocabulary

_SURNAMES = "赵钱孙李周吴郑王冯陈蒋沈韩杨朱秦许何吕张孔曹严华金魏陶姜"
_GIVEN = "伟芳娜敏静丽强磊军洋勇艳杰娟涛超霞刚桂英慧峰宁琳晨浩雪婷"


class Fakes:
    def __init__(self, vocabulary: Vocabulary, original: str, seed: int) -> None:
        # Seeded by the whole original, so that nobody without it can reverse the fakes.
        self._random = random.Random(f"{seed}/{original}".encode(errors="replace"))
        self._vocabulary = vocabulary
        self._original = original.casefold()
        self._made: dict[tuple[str, str], str] = {}
        self._shifts: dict[str, int] = {}

    def digits(self, digits: str) -> str:
        """A digit's shift depends only on the digits after it, so numbers that end alike still do: a card
        and its last four, or a phone number with and without its country code."""
        fake = ""
        for index, digit in enumerate(map(int, digits)):
            rest = digits[index + 1 : index + 25]
            if rest not in self._shifts:
                self._shifts[rest] = self._random.choice([n for n in range(1, 10) if (digit + n) % 10])
            fake += str((digit + self._shifts[rest]) % 10)
        return fake

    def name(self, word: str) -> str:
        fake = self._cached("name", word.casefold(), lambda: self._random.choice(self._vocabulary.last_names))
        return fake.upper() if word.isupper() else fake.lower() if word.islower() else fake

    def letters(self, letters: str) -> str:
        # Hexadecimal stays so, or a UUID would no longer be one.
        alphabet = "abcdef" if set(letters.lower()) <= set("abcdef") else string.ascii_lowercase
        key = ("letters", letters.casefold())
        if key not in self._made:
            self._made[key] = "".join(self._random.choice(alphabet.replace(c, "")) for c in letters.lower())
        return self._made[key].upper() if letters.isupper() else self._made[key]

    def email(self, address: str) -> str:
        def make() -> str:
            first = self._random.choice(self._vocabulary.first_names).lower()
            return f"{first}{self._random.randrange(10, 100)}@example.com"

        return self._cached("email", address.casefold(), make)

    def chinese(self, name: str) -> str:
        def make() -> str:
            return self._random.choice(_SURNAMES) + "".join(
                self._random.choices(_GIVEN, k=1 + (len(name) > 2))
            )

        return self._cached("chinese", name, make)

    def _cached(self, kind: str, original: str, make: Callable[[], str]) -> str:
        if (kind, original) not in self._made:
            taken = set(self._made.values())
            tries = (make() for _ in range(50))
            unused = (
                f for f in tries if f not in taken and f.casefold().rstrip("0123456789") not in self._original
            )
            self._made[kind, original] = next(unused, None) or "".join(
                self._random.choices(string.ascii_lowercase, k=8)
            )
        return self._made[kind, original]
