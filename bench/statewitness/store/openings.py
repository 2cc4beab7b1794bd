"""Hashes that tell a scenario file which has only gained phrasings from one that has changed."""

from statewitness.core.history import Record
from statewitness.scenario.format import ScenarioFile
from statewitness.scenario.reader import file_hash
from statewitness_sandbox.hashing import digest


class Openings(Record):
    texts: dict[str, str]
    """A hash of each phrasing, in the file's order."""
    rest: str
    """Of the file with only its first phrasing."""
    earlier: list[str]
    """Of the file without its last phrasings, or without any one. Format 1 hashed only the whole file."""

    @classmethod
    def of(cls, file: ScenarioFile) -> "Openings":
        names = list(file.customer.opens)

        def hash_with(kept: list[str]) -> str:
            customer = file.customer.model_copy(update={"opens": {n: file.customer.opens[n] for n in kept}})
            return file_hash(file.model_copy(update={"customer": customer}))

        fewer = [names[:n] for n in range(1, len(names))]
        fewer += [names[:n] + names[n + 1 :] for n in range(1, len(names) - 1)]
        return cls(
            texts={name: digest(text) for name, text in file.customer.opens.items()},
            rest=hash_with(names[:1]),
            earlier=list(map(hash_with, fewer)),
        )

    def extend(self, old_hash: str | None, old: "Openings | None") -> bool:
        """Whether this is the file that had that hash and those openings, with more phrasings."""
        if old is None:
            return old_hash in self.earlier
        return self.rest == old.rest and old.texts.items() < self.texts.items()
