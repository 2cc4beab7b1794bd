"""Our connection to one clone: all that differs between PostgreSQL and SQLite."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from statewitness_sandbox.backend.databases.layout import Image, Relation
from statewitness_sandbox.errors import SandboxError
from statewitness_sandbox.sqlite.journal_entries import Entry

Images = Mapping[int, Sequence[Image]]
"""Rows by the numbers of their tables."""

SCHEMA_CHANGED = (
    "The application changed the schema of its database, or a trigger that records changes, so changes to "
    "rows may have been missed. Run migrations on the template, not when the application starts or runs."
)


class Connection(ABC):
    url: str
    """The clone's address, in the form in which the user wrote the template's."""
    error: type[Exception]
    """What the driver raises."""

    @contextmanager
    def reporting(self, doing: str) -> Iterator[None]:
        try:
            yield
        except self.error as error:
            raise SandboxError(f"The database failed while {doing}: {error}") from None

    @abstractmethod
    def new_entries(self) -> list[Entry]:
        """Each committed entry once, and those of our own transaction. Raises if the schema has changed."""

    @abstractmethod
    def select(self, relation: Relation, stored: Mapping[str, Any]) -> list[Image]:
        """The rows whose columns hold these stored values."""

    @abstractmethod
    def newest(self, relation: Relation, count: int) -> list[Image]: ...

    @abstractmethod
    def has_duplicates(self, relation: Relation, columns: Sequence[str]) -> bool: ...

    @abstractmethod
    def transaction(self, keep: bool) -> AbstractContextManager[None]:
        """No other transaction that has written is open during it. Entries must be read before it ends."""

    @abstractmethod
    def end_stale_reads(self) -> None:
        """After a reset, end or refuse any transaction that would go on seeing the earlier rows."""

    @abstractmethod
    def replace(self, removed: Images, added: Images) -> None:
        """Swap rows, with no cascade and none of the application's triggers. The journal records it."""

    @abstractmethod
    def unjournaled(self) -> Any:
        """The state that triggers cannot record: sequences, and the contents of search indexes."""

    @abstractmethod
    def restore_unjournaled(self, state: Any) -> None:
        """None stands for the snapshot's."""

    @abstractmethod
    def advance_sequences(self, added: Images) -> None:
        """Keep the application from making the keys of these rows again."""

    @abstractmethod
    def write(
        self, relation: Relation, stored: Mapping[str, Any], key: Mapping[str, Any] | None, seed: float
    ) -> None:
        """Insert a row, or update the one of that key, as the application would. It seeds `random()`."""

    @abstractmethod
    def wait_until_idle(self, seconds: float) -> bool: ...

    @abstractmethod
    def is_read_by(self, send_reads: Callable[[], None]) -> bool: ...
